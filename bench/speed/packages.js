import { cpSync } from "node:fs";
import { execute, race } from "./measure.js";
import { forget } from "./tools.js";
import { write } from "./tree.js";

const PACKAGES = 1000;
const SCOPES = 40;

/** `status` on a pass of `npm test` with 1,000 installed packages, tracked and not. */
export function manyPackages(tree, { checkpoint, env }, rounds) {
  const prepare = (name, { trackEnvironment, hasList }) => {
    const cwd = `${tree}-${name}`;
    forget(cwd, ".");
    cpSync(tree, cwd, { recursive: true });
    forget(cwd, "state.json", "evidence", "node_modules");
    install(cwd, hasList);
    write(cwd, "package.json", { scripts: { test: "true" } });
    write(cwd, ".git/info/exclude", "node_modules\n.env\n");
    write(cwd, ".env", "PORT=3000\n");
    const test = { argv: ["npm", "test"], files: ["src/**"], trackEnvironment };
    write(cwd, "checks/registry.json", { tasks: { test } });
    execute(checkpoint("run"), { cwd, env });
    return { cwd, argv: checkpoint("status"), expect: /^VERIFIED/m };
  };
  const cases = {
    untracked: prepare("untracked", { trackEnvironment: false, hasList: true }),
    listed: prepare("listed", { trackEnvironment: true, hasList: true }),
    unlisted: prepare("unlisted", { trackEnvironment: true, hasList: false }),
  };
  const results = race(cases, { env, rounds });
  for (const { cwd } of Object.values(cases)) forget(cwd, ".");
  return results;
}

/** npm, pnpm and Yarn leave a list of what they installed. bun does not. */
function install(cwd, hasList) {
  const packages = {};
  for (let number = 0; number < PACKAGES; number++) {
    const name = number % 4 === 0 ? `@scope-${(number / 4) % SCOPES}/p${number}` : `p${number}`;
    write(cwd, `node_modules/${name}/package.json`, { name, version: "1.0.0" });
    packages[`node_modules/${name}`] = { version: "1.0.0", integrity: `sha512-${"A".repeat(88)}` };
  }
  if (hasList) write(cwd, "node_modules/.package-lock.json", { packages });
}
