import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  libraryValues,
  mcpTools,
  registryKeys,
} from "../../tests/compatibility/interface/programs.js";
import { inSandbox } from "../../tests/compatibility/interface/sandbox.js";
import {
  canAudit,
  playScenarios,
  unprovenFlags,
} from "../../tests/compatibility/interface/scenarios.js";

/** All that a program written against the build in `dist` may rely on. */
export async function recordInterface(dist) {
  if (!canAudit) throw new Error("Recording the audit command needs strace.");
  const commands = await inSandbox(dist, commandsAndFlags);
  const scenarios = await playScenarios(dist);
  for (const [command, flags] of Object.entries(commands)) {
    const unproven = unprovenFlags(command, flags, scenarios);
    if (unproven.length > 0)
      throw new Error(`Add a scenario for: ${command} ${unproven.join(" ")}`);
  }
  const { types, errorCodes } = readDeclarations(join(dist, "types"));
  return {
    commands,
    errorCodes,
    mcpTools: await mcpTools(dist),
    registryKeys: await registryKeys(dist),
    library: { values: await libraryValues(dist), types },
    scenarios,
  };
}

/** The flags by command. Those that every command takes are under "*". */
function commandsAndFlags({ checkpoint }) {
  const suggest = (...words) =>
    JSON.parse(checkpoint(["completion", "--suggest", "--json", "--", ...words]).stdout)
      .suggestions;
  const describe = (flags, helpArguments) => {
    const help = checkpoint([...helpArguments, "--help"]).stdout;
    return flags.map((flag) => describeFlag(flag, help));
  };

  const shared = suggest("-");
  const commands = { "*": describe(shared, []) };
  for (const name of suggest("")) {
    const own = suggest(name, "-").filter((flag) => !shared.includes(flag));
    commands[name] = describe(own, [name]);
  }
  return commands;
}

/** Only help tells a flag's alias and kind, in a line such as `-j, --jobs N  Run ...`. */
function describeFlag(flag, help) {
  const line = new RegExp(`^ +(?:(-\\w), )?${flag}( [A-Z]+)?(?:  (.*))?$`, "m").exec(help);
  if (!line) throw new Error(`Help has no line for ${flag}.`);
  const [, alias, placeholder, description = ""] = line;
  const valueKind = description.includes("repeatable") ? "repeatable" : "value";
  return { spellings: alias ? [flag, alias] : [flag], kind: placeholder ? valueKind : "switch" };
}

/** The exported types, with the members that each interface declares, and the error codes. */
function readDeclarations(folder) {
  const read = (path) => readFileSync(join(folder, path), "utf8");
  const index = read("index.d.ts");
  const types = {};
  for (const [, isTypeOnly, list, from] of index.matchAll(
    /export (type )?\{(.*?)\} from "(.*?)"/g,
  )) {
    const source = read(from.replace(/\.[jt]s$/, ".d.ts"));
    for (const [, name] of list.matchAll(isTypeOnly ? /(\w+)/g : /type (\w+)/g)) {
      const body = new RegExp(`^export interface ${name}\\b.*?^}`, "ms").exec(source)?.[0] ?? "";
      types[name] = [...body.matchAll(/^ {4}(?:readonly )?(\w+)[?:(]/gm)].map(([, key]) => key);
    }
  }

  const everything = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".d.ts"))
    .map(read)
    .join("\n");
  const [, union] = /export type ErrorCode = (.*?);/s.exec(everything);
  return { types, errorCodes: union.split("|").map((code) => JSON.parse(code)) };
}
