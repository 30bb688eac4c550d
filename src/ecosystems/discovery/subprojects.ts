import { existsSync } from "node:fs";
import { posix } from "node:path";
import { kindOfFile } from "../../inputs/file-kinds.ts";
import { withoutRepeats } from "../../support/text.ts";
import type { Folder, ProjectFiles } from "./project-files.ts";
import type { Definition, Skipped } from "./types.ts";

/** A manifest in such a folder is not one of this project's own parts. */
const NO_SUBPROJECT =
  /^(\..*|_.*|docs?|website|examples?|samples?|demos?|playgrounds?|(.*[_-])?fixtures?|tests?|spec|test-?(data|cases|projects|resources)|resources|templates?|[\w-]*bench(es|marks?)?|fuzz(ing)?|vendor(ed)?|(third|3rd)[_-]?party|extern(al)?|deps|subprojects|contrib|docker|packaging)$/i;

/** The files above a subproject that its tools look for. */
const SHARED_SETTINGS =
  "{.*rc,.*rc.*,.*ignore,.*-version*,.editorconfig,.flake8,.cargo,*.{json,jsonc,toml,yaml,yml,ini,cfg,props,targets},*.config.*,go.work,conftest.py,rust-toolchain}";
const RELATIVE_PATH =
  /(?<=^|[^\w.]|-[IL])(?:\.\.[\\/])+[\w@.\\/-]*|(?<=["'\s=/(]|-[IL])\.\.(?=["'\s)]|$)/g;
/** Ways to use a neighbour without writing its path. */
const NAMES_NEIGHBOUR =
  /"workspace:|\bworkspace\s*=\s*true|<parent>|\.parents\[|(\.parent){3}|\bshow-toplevel\b/;
const MOST_FILES_READ = 5000;

/** The root, and each folder below it that has a manifest. */
export function projectFolders(
  tree: ProjectFiles,
  manifests: RegExp[],
): { folders: Folder[]; skipped: Skipped[] } {
  const submodules = [...tree.text(".gitmodules").matchAll(/^[ \t]*path\s*=[ \t]*(\S(?:.*\S)?)/gm)];
  const foreign = new Set(submodules.map(([, path]) => path));
  const paths = new Set(["."]);
  const skipped = new Map<string, Skipped>();
  for (const file of tree.files) {
    if (!manifests.some((manifest) => manifest.test(posix.basename(file)))) continue;
    const names = file.split("/").slice(0, -1);
    const ancestors = names.map((_, at) => names.slice(0, at + 1).join("/"));
    const barred = ancestors.find(
      (path) => foreign.has(path) || NO_SUBPROJECT.test(posix.basename(path)),
    );
    if (barred === undefined || buildsTestsAlone(tree, file)) paths.add(posix.dirname(file));
    else if (!skipped.has(barred) && !isPartOfBuildAbove(tree, file)) {
      const reason = "examples, fixtures, documentation and others' code are no subprojects";
      skipped.set(barred, { name: `${barred}/`, source: file, reason });
    }
  }
  return { folders: [...paths].map((path) => tree.folder(path)), skipped: [...skipped.values()] };
}

export function isNoSubproject(folderName: string): boolean {
  return NO_SUBPROJECT.test(folderName);
}

/** A library of a few C files may have no build but that of its tests. */
function buildsTestsAlone(tree: ProjectFiles, file: string): boolean {
  const root = tree.folder(".");
  if (!/^tests?\/(CMakeLists\.txt|meson\.build|[Mm]akefile)$/.test(file)) return false;
  return (
    (/akefile$/.test(file) || /^[ \t]*project\s*\(/im.test(tree.text(file))) &&
    root.matching(/^((src|include)\/.*|[^/]*)\.(h|hpp)$/).length > 0 &&
    root.matching(/^(CMakeLists\.txt|meson\.build|[Mm]akefile(\.am)?)$/).length === 0
  );
}

/** As `tests/CMakeLists.txt` is: a folder above has a file of the same name, which includes it. */
export function isPartOfBuildAbove(tree: ProjectFiles, file: string): boolean {
  const name = posix.basename(file);
  if (!/^(CMakeLists\.txt|meson\.build|pom\.xml)$/.test(name)) return false;
  const [, ...above] = tree.folder(posix.dirname(file)).upToRoot();
  return above.some((folder) => folder.has(name));
}

/** A subproject rests on its own folder and the settings above it, unless it refers to more. */
export function inputsOf(folder: Folder): Pick<Definition, "files" | "optionalFiles"> {
  if (/^(\.|tests?)$/.test(folder.path) || refersOutside(folder)) return {};
  const [, ...above] = folder.upToRoot();
  return {
    files: [folder.path],
    optionalFiles: above.map((each) => each.fromRoot(SHARED_SETTINGS)),
  };
}

function refersOutside(folder: Folder): boolean {
  const { tree } = folder;
  const [, ...above] = folder.upToRoot();
  const isInWorkspace = above.some(
    (each) =>
      each.has("go.work") ||
      each.has("pnpm-workspace.yaml") ||
      /"workspaces"/.test(each.text("package.json")) ||
      /^\[workspace\b/m.test(each.text("Cargo.toml")),
  );
  const sources = folder.files.filter(
    (file) => !["prose", "pictures"].includes(kindOfFile(file) ?? ""),
  );
  if (isInWorkspace || sources.length > MOST_FILES_READ) return true;

  const isOutside = (path: string): boolean => !`${path}/`.startsWith(`${folder.path}/`);
  const outside = tree.files.filter(isOutside);
  const ownModules = pythonModulesIn(folder.files);
  const modules = pythonModulesIn(outside).filter((name) => !ownModules.includes(name));
  return sources.some((file) => {
    const text = folder.text(file);
    const paths = [...text.matchAll(RELATIVE_PATH)].map(([path]) => path.replaceAll("\\", "/"));
    const imported = [...text.matchAll(/^[ \t]*(?:from|import) (\w+)/gm)].map(
      ([, name = ""]) => name,
    );
    // A path may also be meant from the folder that the check runs in.
    const leadsOut = (path: string): boolean =>
      isOutside(folder.fromRoot(posix.join(posix.dirname(file), path))) ||
      (/\w/.test(path) && existsSync(folder.location(path)));
    return (
      NAMES_NEIGHBOUR.test(text) ||
      withoutRepeats(paths).some(leadsOut) ||
      (file.endsWith(".py") && imported.some((name) => modules.includes(name)))
    );
  });
}

function pythonModulesIn(files: readonly string[]): string[] {
  const names = files.flatMap(
    (file) => /(?:^|\/)(\w+)\/__init__\.py$|^(\w+)\.py$/.exec(file)?.slice(1) ?? [],
  );
  return withoutRepeats(names.filter(Boolean));
}
