import { dirname, join, resolve } from "node:path";
import { fieldsOf, filesUpFrom, jsonAt, textOf } from "../../support/optional-files.ts";
import type { DiskPath } from "../../support/paths.ts";
import type { Check, VersionChoice } from "../environment-types.ts";

const MOST_EXTENDS = 8;

/** npm comes with node unless it is pinned on its own. Volta's other shims are global packages. */
export function voltaChoice(home: DiskPath, program: string, { cwd }: Check): VersionChoice[] {
  const tool = program === "npx" ? "npm" : program;
  if (!["node", "npm", "yarn", "pnpm"].includes(tool)) return [];
  const platform = jsonAt(join(home, "tools/user/platform.json"));
  const node = fieldsOf(platform.node);
  const defaults: Record<string, unknown> = { ...platform, node: node.runtime, npm: node.npm };
  const pins = pinsAt(cwd);

  return (tool === "npm" ? ["npm", "node"] : [tool]).flatMap((name) => {
    const version = textOf(pins[name] ?? defaults[name]);
    if (!version) return [];
    const image = join(home, "tools/image", name, version);
    const chosenBy = pins[name] ? "package.json" : "Volta's default";
    return [{ version, folders: [join(image, "bin"), image], chosenBy }];
  });
}

function pinsAt(cwd: DiskPath): Record<string, unknown> {
  let [file] = filesUpFrom(cwd, ["package.json"]);
  let pins: Record<string, unknown> = {};
  for (let depth = 0; file && depth < MOST_EXTENDS; depth++) {
    const volta = fieldsOf(jsonAt(file).volta);
    pins = { ...volta, ...pins };
    const base = textOf(volta.extends);
    file = base && resolve(dirname(file), base);
  }
  return pins;
}
