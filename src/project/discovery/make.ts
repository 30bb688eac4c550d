import { existsSync } from "node:fs";
import { posix } from "node:path";
import { hazardInCommands } from "./hazards.ts";
import { parseMakefile, type Rule, targetsBehind } from "./makefile.ts";
import { factsAbout } from "./runners.ts";
import type { Folder } from "./survey.ts";
import { type Candidate, type Discovery, type Dropping, discovered, TIMEOUT } from "./types.ts";

const TARGETS = ["build", "lint", "typecheck", "check", "test"];
const COMPILED_SOURCE = /\.(c|cc|cpp|cxx|m|s|S|f|f90)$/;
const COMPILES = /(^|[\s/-])(cc|c\+\+|gcc|g\+\+|clang(\+\+)?|gfortran|rustc|ld|go build)\s/;
const BY_PRODUCT = /\.(o|obj|d|a|so|dylib|exe|out|log|tmp|pyc|class|gcda|gcno|gcov)$/;

/** `others` are the folder's other checks, which a Makefile often only wraps. */
export function discoverMake(folder: Folder, others: Candidate[]): Discovery {
  const discovery = discovered();
  const source = ["GNUmakefile", "makefile", "Makefile"].find((name) => folder.has(name));
  const text = source ? folder.text(source) : "";
  if (!source || text.startsWith("# CMAKE generated")) return discovery;
  const rules = parseMakefile(text);
  const targets = TARGETS.filter((name) => rules.has(name));
  if (targets.length + others.length === 0 && rules.has("all")) targets.push("all");

  for (const name of targets) {
    const behind = targetsBehind(rules, name);
    const commands = behind.flatMap((target) => rules.get(target)?.recipe ?? []).join("\n");
    const reason = hazardInCommands(commands) ?? wrapping(name, commands, others);
    if (reason) {
      discovery.skipped.push({ name, source: folder.fromRoot(source), reason });
      continue;
    }

    // Unless it is phony, make takes a folder named `test` for the result and runs nothing.
    const isPhony = rules.get(".PHONY")?.prerequisites.includes(name);
    const isShadowed = !isPhony && existsSync(folder.location(name));
    const facts = factsAbout(commands, folder, name === "test" || name === "check");
    discovery.candidates.push({
      name,
      tool: "make",
      folder,
      source,
      definition: {
        argv: ["make", ...(isShadowed ? ["-B"] : []), name],
        ...facts.definition,
        env: ["MAKEFLAGS", ...(facts.definition.env ?? [])],
        timeout: TIMEOUT.compiled,
      },
      needs: [],
      droppings: [...facts.droppings, ...builtFiles(folder, rules, behind, text)],
    });
  }
  return discovery;
}

function wrapping(name: string, commands: string, others: Candidate[]): string | undefined {
  const twin = others.find((other) => other.name === name);
  const program = twin?.tool === "python" ? "pytest" : twin?.definition.argv[0];
  const lines = commands.split("\n");
  const onlyWraps = program && lines.length === 1 && lines[0]?.split(/\s+/).includes(program);
  return onlyWraps ? `it only starts ${program}, which is a check already` : undefined;
}

/** What a build in the source tree leaves: what compilers write, and what `clean` removes. */
function builtFiles(
  folder: Folder,
  rules: Map<string, Rule>,
  targets: string[],
  text: string,
): Dropping[] {
  const sources = folder.matching(COMPILED_SOURCE);
  const stems = new Set(sources.map((file) => file.replace(COMPILED_SOURCE, "")));
  const commands = targets.flatMap((target) => rules.get(target)?.recipe ?? []);
  const compiled = commands
    .filter((line) => COMPILES.test(line))
    .flatMap((line) => [...line.matchAll(/\s-o\s*(\S+)/g)].map(([, path = ""]) => path));
  // Make's built-in rules link `name` from `name.c`.
  const linked = targets.filter((target) => stems.has(target) || /\.(a|so)$/.test(target));
  const removed = targetsBehind(rules, "clean")
    .flatMap((target) => rules.get(target)?.recipe ?? [])
    .filter((line) => !/\bcd\s/.test(line))
    .flatMap((line) => /^rm\s+([^&|;>#]*)/.exec(line)?.[1]?.split(/\s+/) ?? []);

  const isBuilt = (file: string): boolean =>
    BY_PRODUCT.test(file) || folder.survey.text(file).includes("\0");
  const names = [...compiled, ...linked, ...removed]
    .filter((word) => /^[\w.*][\w.*/+-]*$/.test(word))
    // A wildcard could take sources that are added later.
    .filter((word) => !word.includes("*") || BY_PRODUCT.test(word))
    .filter((word) => sources.length === 0 || !word.endsWith(".o"))
    .map((word) => posix.normalize(word));
  const isBesideSource = (file: string): boolean =>
    [...stems].some((stem) => posix.basename(stem) === posix.parse(file).name);
  const objects = ["**/*.o", ...(/-M(M?D|M)\b/.test(text) ? ["**/*.d"] : [])];

  return [
    ...(sources.length > 0 ? objects : []).map((pattern) => ({
      pattern,
      isGenerated: (files: string[]) => files.every(isBesideSource),
    })),
    ...names.map((pattern) => ({
      pattern,
      isGenerated: (files: string[]) => files.every(isBuilt),
    })),
  ];
}
