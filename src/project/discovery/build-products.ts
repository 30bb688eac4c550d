import { posix } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import type { Package } from "./package-json.ts";
import type { Dropping } from "./types.ts";

const USUAL_FOLDERS = ["build", "out", "lib", "esm", "cjs"];
const COMPILED = /\.([cm]?js|d\.[cm]?ts|map|json|tsbuildinfo)$/;
const OUTPUT_FLAG = /--(?:out-?dir|outfile|output-path|dist-dir)[= ]["']?([\w.][\w./-]*)/gi;

const tsconfigSchema = z.object({ compilerOptions: z.object({ outDir: z.string() }) });

/** Where a build script writes, as far as its commands and the package's settings tell. */
export function productsOf({ folder, manifest }: Package, commands: string): Dropping[] {
  const isAbsent = (name: string): boolean =>
    !folder.files.some((file) => file.startsWith(`${name}/`));
  const ownScripts = commands.split(/\s+/).filter((word) => /\.([cm]?[jt]s|sh)$/.test(word));
  const code = [commands, ...ownScripts.map((script) => folder.text(script))].join("\n");
  const entryPoints = [manifest.main, manifest.module, manifest.types].map(
    (path) => posix.normalize(path ?? "").split("/")[0],
  );

  // A folder that is there may hold sources, so a mere mention counts only for one that is not.
  const guessed = USUAL_FOLDERS.filter((name) => {
    const place = `["'\`]?(\\./)?${name}(?![\\w.-])`;
    const written = new RegExp(`(mkdir(Sync\\(| -p | )|rimraf |rm -rf | -[do] |> ?)${place}`);
    const mentioned = new RegExp(`["'\`](\\./)?${name}["'\`/]|[ =]${name}/`);
    if (written.test(code)) return true;
    return isAbsent(name) && (mentioned.test(code) || entryPoints.includes(name));
  });
  if (/react-scripts build|docusaurus build/.test(commands)) guessed.push("build");

  const declared = [...commands.matchAll(OUTPUT_FLAG)].map(([, path = ""]) => path);
  for (const file of /\btsc\b/.test(commands) ? folder.matching(/^tsconfig[\w.-]*\.json$/) : []) {
    const outDir = tsconfigSchema.safeParse(parse(folder.text(file))).data?.compilerOptions.outDir;
    if (outDir && !outDir.includes("$")) declared.push(outDir);
  }

  const product = (path: string, isGenerated?: Dropping["isGenerated"]): Dropping => ({
    pattern: /\w\.\w+$/.test(path) ? path : `${path}/`,
    isGenerated,
    isProduct: true,
  });
  return [
    product("dist"),
    ...declared.map((path) => product(path, (files) => files.every((f) => COMPILED.test(f)))),
    ...guessed.map((name) => product(name, () => false)),
  ];
}
