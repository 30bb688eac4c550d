import { posix } from "node:path";
import { lazy } from "../support/memo.ts";
import type { RootPath } from "../support/paths.ts";
import { Glob } from "./glob.ts";

export const FILE_KINDS = ["prose", "pictures", "editor-settings", "ci-settings"] as const;

/** Files that few checks read. */
export type FileKind = (typeof FILE_KINDS)[number];

const ofTypes = (...types: string[]): string[] => types.map((type) => `**/*.${type}`);

/**
 * No pattern takes a whole folder, so a script in `.github` or `docs` stays a source file. `*.txt`
 * and `*.mdx` are absent on purpose: they cover `requirements.txt`, `CMakeLists.txt` and components.
 */
export const KIND_PATTERNS: Record<FileKind, string[]> = {
  prose: [
    ...ofTypes("md", "markdown", "rst", "adoc"),
    ...["LICENSE", "LICENSE.txt", "LICENSE-MIT", "LICENSE-APACHE", "LICENCE", "COPYING", "NOTICE"],
    ...["README", "README.txt", "CHANGELOG", "CHANGES", "NEWS", "AUTHORS", "CONTRIBUTORS"],
  ],
  pictures: ofTypes("png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "svg"),
  "editor-settings": [
    ...[".editorconfig", ".vscode/*.json", ".zed/*.json", ".idea/**/*.xml", ".idea/*.iml"],
    ".devcontainer/**/*.json",
  ],
  "ci-settings": [
    ...[".github/**/*.yml", ".github/**/*.yaml", ".github/CODEOWNERS", ".github/renovate.json"],
    ...[".gitlab-ci.yml", ".circleci/*.yml", ".buildkite/*.yml", ".travis.yml", "Jenkinsfile"],
    ...["appveyor.yml", ".appveyor.yml", "azure-pipelines.yml", "renovate.json"],
    ...["codecov.yml", ".codecov.yml", ".readthedocs.yml", ".readthedocs.yaml"],
  ],
};

const globs = lazy(() => FILE_KINDS.map((kind) => ({ kind, glob: Glob.of(KIND_PATTERNS[kind]) })));

/** Nothing for any other file, such as source code, even in a folder named `notes.md`. */
export function kindOfFile(path: RootPath): FileKind | undefined {
  const folder = posix.dirname(path);
  return globs().find(({ glob }) => glob.matches(path) && !glob.matches(folder))?.kind;
}
