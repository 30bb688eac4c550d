import { posix } from "node:path";
import { append } from "../../support/lists.ts";
import type { GeneratedPath } from "../discovery/types.ts";
import type { Package } from "./package-json.ts";
import { outDirsOf } from "./typescript.ts";

const USUAL_FOLDERS = ["build", "out", "lib", "esm", "cjs"];
const SHARED_FOLDER = /^(src|app|public|static|assets|www|docs|scripts|bin|tests?)\/?$/;
const COMPILED = /\.([cm]?js|d\.[cm]?ts|map|json|tsbuildinfo)$/;
const OUTPUT_FLAG = /--(?:out-?dir|outfile|output-path|dist-dir)[= ]["']?([\w.][\w./-]*)/gi;
const TEST_FILE =
  /(^|\/)((tests?|spec|__tests__|e2e)\/.*|[^/]*[.-](test|spec)|test)\.[cm]?[jt]sx?$/;
const SOURCE_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** These write to `dist` unless they are told otherwise. */
const BUNDLER = /\b(tsup|tsdown|unbuild|vite|webpack|parcel|microbundle)\b/;
const IMPORT = /\b(?:from|import|require)\s*\(?["']([^"'\n]+)["']/g;

/** Where a build script writes, as far as its commands and the package's settings tell. */
export function productsOf(pkg: Package, commands: string): GeneratedPath[] {
  const flagged = [...commands.matchAll(OUTPUT_FLAG)].map(([, path = ""]) => path);
  const declared = [...flagged, ...outDirsOf(pkg.folder, commands)];
  const guessed = guessedFolders(pkg, commands);
  const namesDist =
    /\bdist\b/.test(`${commands} ${entryPointsOf(pkg)}`) ||
    BUNDLER.test(commands) ||
    pkg.folder.matching(/^dist\//).length > 0;
  return [
    { ...product("dist"), isProduct: namesDist || declared.length + guessed.length === 0 },
    ...declared.map((path) => ({
      ...product(path, (files) => areCompiled(files, pkg)),
      isShared: SHARED_FOLDER.test(posix.normalize(path)),
    })),
    // These are only guesses, so one that already holds files stays an input.
    ...guessed.map((name) => product(name, () => false)),
  ];
}

/** Whether a command names one of the products, or a file that it reads imports one. */
export function readsProducts(
  products: GeneratedPath[],
  pkg: Package,
  { commands, isTest }: { commands: string; isTest: boolean },
): boolean {
  const isProduct = (path: string): boolean =>
    products.some(({ pattern }) => `${posix.normalize(path)}/`.startsWith(pattern));
  const importsProduct = (file: string): boolean =>
    [...pkg.folder.text(file).matchAll(IMPORT)].some(([, name = ""]) =>
      pathsImportedAs(name, file, pkg).some(isProduct),
    );
  // A test that starts the built program names it without importing it.
  const namesProduct = (file: string): boolean =>
    [...pkg.folder.text(file).matchAll(/["'`](?:\.{1,2}\/)*([\w-]+\/[\w./-]*)["'`]/g)].some(
      ([, path = ""]) => isProduct(path),
    );
  const words = commands.split(/[\s"'=]+/);
  const scripts = words.filter((word) => SOURCE_FILE.test(word));
  const files = pkg.folder.matching(isTest ? TEST_FILE : SOURCE_FILE);
  return (
    words.some(isProduct) ||
    [...scripts, ...files].some(importsProduct) ||
    [...scripts, ...(isTest ? files : [])].some(namesProduct)
  );
}

/** Whether importing the package loads something that must be built first. */
export function isImportedBuilt(pkg: Package): boolean {
  return entryPointsOf(pkg).some(
    (path) =>
      !path.includes("*") &&
      !pkg.folder.tree.isTracked(pkg.folder.fromRoot(path)) &&
      (!pkg.folder.has(path) || path.startsWith("dist/")),
  );
}

function product(path: string, isGenerated?: GeneratedPath["isGenerated"]): GeneratedPath {
  const pattern = posix.normalize(/\w\.\w+$/.test(path) ? path : `${path}/`);
  return { pattern, isGenerated, isProduct: true };
}

/** Whether each file is named after another, which it could have been compiled from. */
function areCompiled(files: string[], { folder }: Package): boolean {
  const stemOf = (file: string): string | undefined => posix.basename(file).split(".")[0];
  const inside = new Set(files);
  const stems = new Set(folder.tree.files.filter((file) => !inside.has(file)).map(stemOf));
  return files.every((file) => COMPILED.test(file) && stems.has(stemOf(file)));
}

/** Sources have these names too, and so do commands and formats: only a use as a path counts. */
function guessedFolders(pkg: Package, commands: string): string[] {
  const { folder } = pkg;
  const ownScripts = commands.split(/\s+/).filter((word) => /\.([cm]?[jt]s|sh)$/.test(word));
  const code = [commands, ...ownScripts.map((script) => folder.text(script))].join("\n");
  const guessed = USUAL_FOLDERS.filter((name) => {
    const usedAfter = (context: RegExp): boolean =>
      new RegExp(`(${context.source})["'\`]?(\\./)?${name}(?![\\w.(-])`, "i").test(code);
    if (usedAfter(/mkdir(Sync\(| -p | )|rimraf |rm -rf |(?<!\[|test) -[do] |(?<!=)> ?/))
      return true;

    const isAbsent = !folder.files.some((file) => file.startsWith(`${name}/`));
    const isMentioned =
      usedAfter(/(dir|out|dest|path)["']?\s*[:=]\s*|(join|resolve)\(([^(),]*(\(\))?,\s*)?/) ||
      new RegExp(`["'\` =](\\./)?${name}/`).test(code);
    return (
      isAbsent && (isMentioned || entryPointsOf(pkg).some((path) => path.startsWith(`${name}/`)))
    );
  });
  return /react-scripts build|docusaurus build/.test(commands) ? [...guessed, "build"] : guessed;
}

/** Importing the package itself, as `..` or by its name, loads an entry point. */
function pathsImportedAs(name: string, importer: string, pkg: Package): string[] {
  const path = name.startsWith(".") ? posix.join(posix.dirname(importer), name) : undefined;
  if (name === pkg.manifest.name || path === "." || path === "./") return entryPointsOf(pkg);
  return path === undefined ? [] : [path];
}

function entryPointsOf({ manifest: { main, module, types, exports, bin } }: Package): string[] {
  const paths: string[] = [];
  const waiting: unknown[] = [bin, exports, types, module, main];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value === "string") paths.push(posix.normalize(value));
    else if (typeof value === "object" && value) append(waiting, Object.values(value).reverse());
  }
  return paths;
}
