import { getNodeValue } from "jsonc-parser";
import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import type { Call } from "../ecosystems/discovery/types.ts";
import { editFile } from "../project/edit-file.ts";
import { formatAfter, formatInline, jsonStyleOf } from "../registry/edit/format.ts";
import { addItems, addProperties, endOf, nodeAt, spliced } from "../registry/edit/splice.ts";
import { encodeLike } from "../registry/encoding.ts";
import { REGISTRY_PATH, type Registry } from "../registry/types.ts";
import { decodeText, listOf } from "../support/text.ts";
import { withLines } from "./scaffold.ts";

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
    prettierLists.includes(".prettierignore") && ignoreFile(".prettierignore", ours),
    uses(/^markdownlint /) && ignoreFile(".markdownlintignore", ["checks/*.md"]),
    biome !== undefined &&
      jsonList(biome, "overrides", [biomeOverride(tree, biome, ours, evidence)], tree),
    dprint !== undefined && jsonList(dprint, "excludes", ours, tree),
    deno !== undefined && uses(/^deno fmt\b/) && jsonList(deno, "exclude", ours, tree),
  ].filter((edit) => edit !== false);

  const others = [
    prettierLists.some((list) => list !== ".prettierignore") && "prettier",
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

/** The settings are formatted too, so a list stays on one line exactly if it fits. */
function jsonList(
  path: string,
  key: string,
  items: unknown[],
  tree: ProjectFiles,
): SettingsEdit | false {
  const current = tree.text(path);
  const existing = nodeAt(current, [key]);
  if (nodeAt(current, [])?.type !== "object" || (existing && existing.type !== "array"))
    return false;
  const number = (...keys: string[]): unknown => nodeAt(current, keys)?.value;
  const fromEditorConfig = /^max_line_length\s*=\s*(\d+)/m.exec(tree.text(".editorconfig"))?.[1];
  const width = Number(
    number("json", "formatter", "lineWidth") ??
      number("formatter", "lineWidth") ??
      fromEditorConfig ??
      LINE_WIDTH,
  );
  const tabWidth = Number(
    number("json", "formatter", "indentWidth") ?? number("formatter", "indentWidth") ?? 2,
  );

  const withItems = (before: string): string => {
    // A file on one line shows no indentation, and would not stay on one.
    const unit =
      /"indentStyle":\s*"space"/.test(before) || !path.startsWith("biome")
        ? " ".repeat(tabWidth)
        : "\t";
    const spread = /^\s*\{[^\n]*\}\s*$/.test(before) ? onSeparateLines(before, key, unit) : before;
    const text = nodeAt(spread, [key]) ? spread : addProperties(spread, [], [[key, []]]);
    const list = nodeAt(text, [key]);
    if (!list) return text;
    const style = { ...jsonStyleOf(text), width, tabWidth };
    const written = text.slice(list.offset, endOf(list));
    if (written.includes("\n")) return addItems(text, [key], items, style);
    const label = `${formatInline(key)}: `;
    const all = formatAfter(label, [...getNodeValue(list), ...items], style.unit, style);
    return spliced(text, list.offset, endOf(list), all.slice(label.length));
  };
  return {
    path,
    apply: (bytes = Buffer.from("{}")) => encodeLike(bytes, withItems(decodeText(bytes))),
  };
}

function onSeparateLines(line: string, key: string, unit: string): string {
  const properties = (nodeAt(line, [])?.children ?? []).map((node) =>
    line.slice(node.offset, endOf(node)),
  );
  const lines = (properties.length > 0 ? properties : [`"${key}": []`]).map(
    (property) => unit + property,
  );
  return `{\n${lines.join(",\n")}\n}\n`;
}
