import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import type { Call } from "../ecosystems/discovery/types.ts";
import { editFile } from "../project/edit-file.ts";
import { type JsonStyle, jsonStyleOf } from "../registry/edit/format.ts";
import { nodeAt } from "../registry/edit/splice.ts";
import { encodeLike } from "../registry/encoding.ts";
import { REGISTRY_PATH, type Registry } from "../registry/types.ts";
import { decodeText, listOf, withoutRepeats } from "../support/text.ts";
import { withLines } from "./scaffold.ts";
import { hasRoomForList, withListItems } from "./settings-list.ts";

// A project's formatter reads our files too, and records cannot be laid out to suit each one. So the
// formatters that the project uses are told to leave them alone.

const HEADING = "# checkpoint's files";
const LINE_WIDTH = 80;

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
  const ours = [REGISTRY_PATH, "checks/*.md", state, evidence];
  const lines = seen.filter(({ folder }) => folder === root).map(({ line }) => line);
  const uses = (program: RegExp): boolean => lines.some((line) => program.test(line));
  const [biome] = root.matching(/^biome\.jsonc?$/);
  const [dprint] = root.matching(/^\.?dprint\.jsonc?$/);
  const [deno] = root.matching(/^deno\.jsonc?$/);
  const prettier = lines.filter(
    (line) => /^(prettier|oxfmt)\b/.test(line) && mayReachOurFiles(line),
  );
  const prettierLists = prettier.map(
    (line) => /--ignore-path[= ](\S+)/.exec(line)?.[1] ?? ".prettierignore",
  );

  const edits = [
    ...withoutRepeats(prettierLists)
      .filter((list) => /^\.prettier[\w.-]*$/.test(list))
      .map((list) => ignoreFile(list, ours)),
    uses(/^markdownlint /) && ignoreFile(".markdownlintignore", ["checks/*.md"]),
    biome !== undefined &&
      jsonList(biome, "overrides", [biomeOverride(tree, biome, ours, evidence)], tree),
    dprint !== undefined && jsonList(dprint, "excludes", ours, tree),
    deno !== undefined && uses(/^deno fmt\b/) && jsonList(deno, "exclude", ours, tree),
  ].filter((edit) => edit !== false);

  const others = [
    ...["markdownlint-cli2", "cspell", "remark", "editorconfig-checker", "mdformat"].filter(
      (name) => uses(new RegExp(`^${name}( |$)`)),
    ),
    root.text("pom.xml").includes("apache-rat-plugin") && "Apache Rat",
  ].filter((name) => name !== false);
  return {
    edits: edits.filter(({ path }) => !tree.text(path).includes("checks/*.md")),
    warnings:
      others.length > 0
        ? [`If ${listOf(others)} should object to the files in checks/, have it ignore them.`]
        : [],
  };
}

export async function applyEdit(root: string, { path, apply }: SettingsEdit): Promise<void> {
  await editFile(root, path, async (bytes) => {
    const isDone = bytes !== undefined && decodeText(bytes).includes("checks/*.md");
    return { contents: isDone ? undefined : apply(bytes), result: undefined };
  });
}

/** `prettier --check src` and `prettier --check "**\/*.ts"` do not. */
function mayReachOurFiles(line: string): boolean {
  const paths = line
    .split(" ")
    .slice(1)
    .filter((word) => !word.startsWith("-"));
  return (
    paths.length === 0 ||
    paths.some((path) => /^(\.\/?$|(\.\/)?[*{].*(json|md|\*$)|\*+$)/.test(path))
  );
}

function ignoreFile(path: string, ours: string[]): SettingsEdit {
  return {
    path,
    apply: (bytes) =>
      withLines(
        bytes,
        HEADING,
        ours.map((each) => `/${each}`),
      ),
  };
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
  path: string,
  key: string,
  items: unknown[],
  tree: ProjectFiles,
): SettingsEdit | false {
  const text = tree.text(path);
  const setting = (name: string): unknown =>
    (nodeAt(text, ["json", "formatter", name]) ?? nodeAt(text, ["formatter", name]))?.value;
  const width = Number(setting("lineWidth") ?? editorConfig(tree, "max_line_length") ?? LINE_WIDTH);
  const tabWidth = Number(setting("indentWidth") ?? 2);
  const usesTabs = path.startsWith("biome") && setting("indentStyle") !== "space";
  const style = { width, tabWidth, unit: usesTabs ? "\t" : " ".repeat(tabWidth) };
  const apply = (bytes: Buffer = Buffer.from(text)): Buffer =>
    encodeLike(bytes, withListItems(decodeText(bytes), key, items, style));
  return hasRoomForList(text, key) && { path, apply };
}

/** Under `--ignore-path .gitignore`, Prettier reads the registry all the same, so it is laid out to suit. */
export function registryStyle(tree: ProjectFiles, text: string): JsonStyle {
  const files = tree.folder(".").matching(/^(\.prettierrc.*|prettier\.config\.\w+|package\.json)$/);
  const settings = files.map((file) => tree.text(file)).join("\n");
  const setting = (name: string): string | undefined =>
    new RegExp(`\\b${name}\\W+(\\d+)`).exec(settings)?.[1];
  return {
    ...jsonStyleOf(text),
    width: Number(setting("printWidth") ?? editorConfig(tree, "max_line_length") ?? LINE_WIDTH),
    tabWidth: Number(setting("tabWidth") ?? editorConfig(tree, "tab_width") ?? 2),
  };
}

function editorConfig(tree: ProjectFiles, name: string): string | undefined {
  return new RegExp(`^${name}\\s*=\\s*(\\d+)`, "m").exec(tree.text(".editorconfig"))?.[1];
}
