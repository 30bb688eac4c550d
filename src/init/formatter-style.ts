import type { ProjectFiles } from "../ecosystems/discovery/project-files.ts";
import { type JsonStyle, jsonStyleOf } from "../registry/edit/format.ts";
import { nodeAt } from "../registry/edit/splice.ts";

// How the project's formatter would lay out the JSON that we write.

const LINE_WIDTH = 80;
const TAB_WIDTH = 2;
const WIDEST_INDENT = 255;
const PRETTIER_SETTINGS = /^(\.prettierrc.*|prettier\.config\.\w+|package\.json)$/;

/** Under `--ignore-path .gitignore`, Prettier reads the registry all the same, so it is laid out to suit. */
export function registryStyle(tree: ProjectFiles, text: string): JsonStyle {
  const files = tree.folder(".").matching(PRETTIER_SETTINGS);
  const settings = files.map((file) => tree.text(file)).join("\n");
  const setting = (name: string): string | undefined =>
    new RegExp(`\\b${name}\\W+(\\d+)`).exec(settings)?.[1];
  return {
    ...jsonStyleOf(text),
    width: Number(setting("printWidth") ?? editorConfig(tree, "max_line_length") ?? LINE_WIDTH),
    tabWidth: Number(setting("tabWidth") ?? editorConfig(tree, "tab_width") ?? TAB_WIDTH),
  };
}

/** The style that a formatter's settings file asks of itself. */
export function settingsStyle(tree: ProjectFiles, path: string): Omit<JsonStyle, "eol"> {
  const text = tree.text(path);
  const setting = (name: string): unknown =>
    (nodeAt(text, ["json", "formatter", name]) ?? nodeAt(text, ["formatter", name]))?.value;
  const width = Number(setting("lineWidth") ?? editorConfig(tree, "max_line_length") ?? LINE_WIDTH);
  const indentWidth = Number(setting("indentWidth") ?? TAB_WIDTH);
  const tabWidth = indentWidth >= 0 && indentWidth <= WIDEST_INDENT ? indentWidth : TAB_WIDTH;
  const usesTabs = path.startsWith("biome") && setting("indentStyle") !== "space";
  return { width, tabWidth, unit: usesTabs ? "\t" : " ".repeat(tabWidth) };
}

function editorConfig(tree: ProjectFiles, name: string): string | undefined {
  return new RegExp(`^${name}\\s*=\\s*(\\d+)`, "m").exec(tree.text(".editorconfig"))?.[1];
}
