import { posix } from "node:path";
import * as z from "zod";
import { Glob } from "../../inputs/glob.ts";
import { normalizeEntry } from "../../registry/normalize.ts";
import { parseLeniently } from "../../support/jsonc.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { GeneratedPath } from "../discovery/types.ts";

const MOST_BASES = 8;
const SOURCE = /(?<!\.d)\.([cm]?)tsx?$/;
const EMITS = /(?<![\w-])tsc(?![\w-])(?![^&|;\n]*--(noEmit|outDir|outFile))/i;
/** Any other base may redirect the output without our seeing it. */
const KNOWN_BASE = /^(@tsconfig\/(node|strictest|recommended)|\.\/tsconfig)/;

/** What `tsc` may write again beside a source. */
export const EMITTED_FILES = "**/*.{js,mjs,cjs,d.ts,d.mts,d.cts,map}";
/** What `tsc` remembers of its last build. */
export const BUILD_INFO = "**/*.tsbuildinfo";

const paths = z.array(z.string()).optional();
const configSchema = z.object({
  extends: z.union([z.string(), paths]),
  files: paths,
  include: paths,
  exclude: paths,
  references: z.array(z.object({ path: z.string() })).optional(),
  compilerOptions: z
    .object({
      outDir: z.string(),
      outFile: z.string(),
      noEmit: z.boolean(),
      tsBuildInfoFile: z.string().nullable(),
    })
    .partial()
    .optional(),
});

type Config = z.infer<typeof configSchema>;

export function readConfig(folder: Folder, path: string): Config | undefined {
  return configSchema.safeParse(parseLeniently(folder.text(path))).data;
}

/** A project is named by its config file, or by the folder of its `tsconfig.json`. */
export function configFileOf(project: string): string {
  return posix.join(project, project.endsWith(".json") ? "" : "tsconfig.json");
}

/** Whether this `tsc` command only checks types. */
export function emitsNothing(folder: Folder, line: string): boolean {
  if (/--noEmit(?! false)/i.test(line)) return true;
  const project = / (?:-p|--project|-b|--build) ([^-]\S*)/.exec(line)?.[1] ?? ".";
  let path = configFileOf(project);
  for (let depth = 0; depth < MOST_BASES; depth++) {
    const config = readConfig(folder, path);
    const [base = ""] = [config?.extends ?? []].flat();
    const noEmit = config?.compilerOptions?.noEmit;
    if (noEmit !== undefined || !base.startsWith(".")) return noEmit ?? false;
    path = posix.join(posix.dirname(path), base.replace(/(\.json)?$/, ".json"));
  }
  return false;
}

export function outDirsOf(folder: Folder, commands: string): string[] {
  const configs = /\btsc\b/.test(commands) ? configsIn(folder) : [];
  return configs
    .flatMap(({ compilerOptions }) => compilerOptions?.outDir ?? [])
    .filter((outDir) => !outDir.includes("$"));
}

/**
 * What `tsc` writes where it has no `outDir`, source by source. A wildcard would be shorter, but
 * would also hide any JavaScript that is written by hand.
 */
export function emittedBesideSources(folder: Folder, commands: string): GeneratedPath[] {
  const emits = commands
    .split("\n")
    .some((line) => EMITS.test(line) && !emitsNothing(folder, line));
  const configs = emits ? configsIn(folder) : [];
  if (!configs.every(lacksOutDir)) return [];
  const tests = configs.map(compiledBy);
  return folder
    .matching(SOURCE)
    .filter((file) => !/[*?{}]/.test(file) && tests.some((isCompiled) => isCompiled(file)))
    .map((file) => ({ pattern: file.replace(SOURCE, ".{$1js,d.$1ts}{,.map}") }));
}

function configsIn(folder: Folder): Config[] {
  return folder
    .matching(/^tsconfig[\w.-]*\.json$/)
    .flatMap((file) => readConfig(folder, file) ?? []);
}

function lacksOutDir({ extends: bases = [], compilerOptions = {} }: Config): boolean {
  const { outDir, outFile, noEmit } = compilerOptions;
  return !outDir && !outFile && !noEmit && [bases].flat().every((base) => KNOWN_BASE.test(base));
}

function compiledBy({ files, include, exclude = [] }: Config): (file: string) => boolean {
  const entries = [...(files ?? []), ...(include ?? (files ? [] : ["**"]))];
  const included = Glob.of(entries.map(normalizeEntry));
  const excluded = Glob.of(exclude.map(normalizeEntry));
  return (file) => included.matches(file) && !excluded.matches(file);
}
