import { existsSync } from "node:fs";
import { whyCommandsAreNoCheck } from "../discovery/not-checks.ts";
import type { Folder } from "../discovery/project-files.ts";
import {
  type Candidate,
  type Definition,
  type Discovery,
  discovered,
  TIMEOUT,
} from "../discovery/types.ts";
import { factsAbout } from "../programs.ts";
import { isPhony, parseMakefile, recipesOf, targetsBehind } from "./makefile.ts";
import { builtFiles } from "./products.ts";

const TARGETS = ["build", "lint", "typecheck", "check", "test"];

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
    const commands = recipesOf(rules, behind).join("\n");
    const unfit = behind.find((target) => /^(deploy|publish|upload)$/.test(target));
    const reason =
      whyCommandsAreNoCheck(commands) ??
      (unfit && `it makes the target ${unfit}`) ??
      wrapping(name, commands, others);
    if (reason) {
      discovery.skipped.push({ name, source: folder.fromRoot(source), reason });
      continue;
    }

    const facts = factsAbout(commands, folder, name === "test" || name === "check");
    const definition: Definition = {
      argv: ["make", name],
      ...facts.definition,
      env: ["MAKEFLAGS", ...(facts.definition.env ?? [])],
      timeout: TIMEOUT.compiled,
    };
    const mayBeSkipped = !isPhony(rules, name) && recipesOf(rules, [name]).length > 0;
    discovery.candidates.push({
      name,
      tool: "make",
      folder,
      source,
      definition: mayBeSkipped ? alwaysRunning(definition, folder, name, commands) : definition,
      needs: [],
      generated: [...facts.generated, ...builtFiles(folder, rules, behind, text)],
    });
  }
  return discovery;
}

/** Unless `test` is phony, make takes a file or folder of that name for its result, and exits 0. */
function alwaysRunning(
  definition: Definition,
  folder: Folder,
  name: string,
  commands: string,
): Definition {
  const createsIt = new RegExp(`(\\b(mkdir( -p)?|touch)|\\s-o|>) ?(\\./)?${name}(?![\\w.-])`);
  if (existsSync(folder.location(name)) || createsIt.test(commands)) {
    return { ...definition, argv: ["make", "-B", name] };
  }
  // The make that comes with macOS opens the quotation with a backtick.
  const forbid = ["'", "`"].map((quote) => `make: ${quote}${name}' is up to date`);
  return { ...definition, expect: { ...definition.expect, forbid } };
}

function wrapping(name: string, commands: string, others: Candidate[]): string | undefined {
  const twin = others.find((other) => other.name === name);
  const program = twin?.tool === "python" ? "pytest" : twin?.definition.argv[0];
  const lines = commands.split("\n");
  const onlyWraps = program && lines.length === 1 && lines[0]?.split(/\s+/).includes(program);
  return onlyWraps ? `it only starts ${program}, which is a check already` : undefined;
}
