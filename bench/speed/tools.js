import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { write } from "./tree.js";

const CLI = fileURLToPath(new URL("../../dist/checkpoint.cjs", import.meta.url));
const EXECUTABLE = fileURLToPath(new URL("../../build/checkpoint", import.meta.url));
const FLOOR = fileURLToPath(new URL("floor.cjs", import.meta.url));
const LOG_FLOOR = fileURLToPath(new URL("floor-log.cjs", import.meta.url));
const PEERS = ["turbo@2.11"];

/** Installs the peers into `folder` if they are not there, and says how to start each tool. */
export function prepareTools(folder) {
  const modules = join(folder, "node_modules");
  if (!existsSync(join(modules, ".bin", "turbo"))) {
    mkdirSync(folder, { recursive: true });
    write(folder, "package.json", { private: true });
    execFileSync("npm", ["install", "--no-audit", "--no-fund", ...PEERS], { cwd: folder });
  }
  const versionOf = (name) => JSON.parse(readFileSync(join(modules, name, "package.json"))).version;
  const [platform] = readdirSync(join(modules, "@turbo"));
  const turboArgs = ["run", "check", "--no-daemon", "--cache=local:rw"];

  return {
    versions: `turbo ${versionOf("turbo")}`,
    checkpoint: (...args) => [process.execPath, CLI, ...args],
    executable: existsSync(EXECUTABLE) ? EXECUTABLE : undefined,
    floor: (job) => [process.execPath, FLOOR, job],
    logFloor: (file, ...argv) => [process.execPath, LOG_FLOOR, file, ...argv],
    // As npm installs it: a Node script that starts the binary.
    turbo: [process.execPath, join(modules, "turbo", "bin", "turbo"), ...turboArgs],
    turboBinary: [join(modules, "@turbo", platform, "bin", "turbo"), ...turboArgs],
    // Nothing else: NODE_EXTRA_CA_CERTS, for one, adds 70 ms to every start of Node.
    env: {
      PATH: [join(modules, ".bin"), process.env.PATH].join(delimiter),
      HOME: join(folder, "home"),
      DO_NOT_TRACK: "1",
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
      npm_config_update_notifier: "false",
    },
  };
}

/** One task for each tool, over `src/**`. */
export function configure(root, argv, registryKeys = {}) {
  const command = argv.join(" ");
  write(root, "checks/registry.json", {
    tasks: { check: { argv, files: ["src/**"] } },
    ...registryKeys,
  });
  write(root, "turbo.json", { tasks: { check: { inputs: ["src/**"], outputs: [] } } });
  write(root, "package-lock.json", { name: "bench", lockfileVersion: 3, packages: {} });
  write(root, "package.json", {
    name: "bench",
    packageManager: "npm@11.0.0",
    scripts: { check: command },
  });
}

export function forget(root, ...paths) {
  for (const path of paths) rmSync(join(root, path), { recursive: true, force: true });
}
