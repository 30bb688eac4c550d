import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import type { Call } from "../ecosystems/discovery/types.ts";
import { editFile } from "../project/edit-file.ts";
import { encodeLike } from "../registry/encoding.ts";
import { REGISTRY_PATH, type Registry } from "../registry/types.ts";
import { decodeText, listOf, withoutRepeats } from "../support/text.ts";
import { settingsStyle } from "./formatter-style.ts";
import { withLines } from "./scaffold.ts";
import { hasRoomForList, withListItems } from "./settings-list.ts";

// A project's formatter reads our files too, and records cannot be laid out to suit each one. So the
// formatters that the project uses are told to leave them alone.

const HEADING = "# checkpoint's files";
/** Every edit adds this, so a file that has it was edited before. */
const GUIDES = "checks/*.md";
/** We cannot edit their settings, and only warn. */
const OTHER_LINTERS = ["markdownlint-cli2", "cspell", "remark", "editorconfig-checker", "mdformat"];

const WHOLE_PROJECT = /^(\.\/?|\*+)$/;
/** A glob that starts at the root, and names JSON or Markdown or takes any ending. */
const GLOB_OVER_OUR_FILES = /^(\.\/)?[*{].*(json|md|\*$)/;

export interface SettingsEdit {
  path: string;
  apply(bytes: Buffer | undefined): Buffer;
}

/** The edits that are still to be made, and what could not be arranged. */
export function formatterEdits(
  tree: ProjectFiles,
  seen: Call[],
  { state, evidence }: Registry,
): { edits: SettingsEdit[]; warnings: string[] } {
  const root = tree.folder(".");
  const ours = [REGISTRY_PATH, GUIDES, state, evidence];
  const lines = seen.filter(({ folder }) => folder === root).map(({ line }) => line);
  const uses = (program: RegExp): boolean => lines.some((line) => program.test(line));
  const [biome] = root.matching(/^biome\.jsonc?$/);
  const [dprint] = root.matching(/^\.?dprint\.jsonc?$/);
  const [deno] = root.matching(/^deno\.jsonc?$/);

  const edits = [
    ...prettierIgnoreFiles(lines).map((path) => ignoreFile(path, ours)),
    uses(/^markdownlint /) && ignoreFile(".markdownlintignore", [GUIDES]),
    biome !== undefined &&
      jsonList(tree, biome, "overrides", [biomeOverride(tree, biome, ours, evidence)]),
    dprint !== undefined && jsonList(tree, dprint, "excludes", ours),
    deno !== undefined && uses(/^deno fmt\b/) && jsonList(tree, deno, "exclude", ours),
  ].filter((edit) => edit !== false);

  const others = OTHER_LINTERS.filter((name) => uses(new RegExp(`^${name}( |$)`)));
  if (root.text("pom.xml").includes("apache-rat-plugin")) others.push("Apache Rat");
  return {
    edits: edits.filter(({ path }) => !tree.text(path).includes(GUIDES)),
    warnings:
      others.length > 0
        ? [`If ${listOf(others)} should object to the files in checks/, have it ignore them.`]
        : [],
  };
}

export async function applyEdit(root: string, { path, apply }: SettingsEdit): Promise<void> {
  await editFile(root, path, async (bytes) => {
    const isDone = bytes !== undefined && decodeText(bytes).includes(GUIDES);
    return { contents: isDone ? undefined : apply(bytes), result: undefined };
  });
}

/** Only Prettier's own: an entry in `--ignore-path .gitignore` would hide the registry from git. */
function prettierIgnoreFiles(lines: string[]): string[] {
  const paths = lines
    .filter((line) => /^(prettier|oxfmt)\b/.test(line) && mayReachOurFiles(line))
    .map((line) => /--ignore-path[= ](\S+)/.exec(line)?.[1] ?? ".prettierignore");
  return withoutRepeats(paths).filter((path) => /^\.prettier[\w.-]*$/.test(path));
}

/** `prettier --check src` and `prettier --check "**\/*.ts"` do not. */
function mayReachOurFiles(line: string): boolean {
  const [, ...words] = line.split(" ");
  const paths = words.filter((word) => !word.startsWith("-"));
  if (paths.length === 0) return true;
  return paths.some((path) => WHOLE_PROJECT.test(path) || GLOB_OVER_OUR_FILES.test(path));
}

function ignoreFile(path: string, ours: string[]): SettingsEdit {
  const rules = ours.map((each) => `/${each}`);
  return { path, apply: (bytes) => withLines(bytes, HEADING, rules) };
}

/** Biome 1 says `include`, and Biome 2 `includes`. */
function biomeOverride(tree: ProjectFiles, file: string, ours: string[], evidence: string): object {
  const installed = /"version":\s*"(\d+)/.exec(
    tree.text("node_modules/@biomejs/biome/package.json"),
  )?.[1];
  const declared = /schemas\/(\d+)\./.exec(tree.text(file))?.[1];
  const paths = ours.map((path) => (path === evidence ? `${path}/**` : path));
  const off = { enabled: false };
  return {
    [(installed ?? declared) === "1" ? "include" : "includes"]: paths,
    formatter: off,
    json: { formatter: off },
  };
}

function jsonList(
  tree: ProjectFiles,
  path: string,
  key: string,
  items: unknown[],
): SettingsEdit | false {
  const text = tree.text(path);
  if (!hasRoomForList(text, key)) return false;
  const style = settingsStyle(tree, path);
  const apply = (bytes: Buffer = Buffer.from(text)): Buffer =>
    encodeLike(bytes, withListItems(decodeText(bytes), key, items, style));
  return { path, apply };
}
