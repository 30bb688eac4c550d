import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const HOW_TO_INSTALL = `To install both on Debian or Ubuntu, with micromamba on PATH: bash .ci/install-tools
Or install wine yourself, and set WINDOWS_NODE to a folder with node.exe and npm.cmd from nodejs.org.`;

/** Makes a Wine prefix for this run alone, and returns what ends its processes and removes it. */
export default function setUp({ provide }) {
  if (process.platform === "win32") return provide("wine", null);

  const nodeFolder = resolve(
    process.env.WINDOWS_NODE ?? join(CACHE, "checkpoint-ci-tools/windows-node"),
  );
  const node = join(nodeFolder, "node.exe");
  const missing = [
    ...(spawnSync("wine", ["--version"]).status === 0 ? [] : ["Wine is not on PATH."]),
    ...(existsSync(node) ? [] : [`Windows' Node.js is not at ${node}.`]),
  ];
  if (missing.length > 0) throw new Error([...missing, HOW_TO_INSTALL].join("\n"));

  const prefix = mkdtempSync(join(tmpdir(), "checkpoint-wine-"));
  const env = {
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // No offers to download .NET or a browser, no menu entries, and no debugger that waits for a click.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    WINEPATH: onDriveZ(nodeFolder),
    LC_ALL: "C.UTF-8",
  };
  const run = (program, ...args) => {
    const options = { env: { PATH: process.env.PATH, HOME: prefix, ...env }, stdio: "ignore" };
    return spawnSync(program, args, { ...options, timeout: 300_000 }).status === 0;
  };
  const tearDown = () => {
    run("wineserver", "-k");
    run("wineserver", "-w");
    rmSync(prefix, { recursive: true, force: true, maxRetries: 3 });
  };

  const setVersion = ["reg", "add", "HKCU\\Software\\Wine", "/v", "Version", "/d", "win10", "/f"];
  // The server waits a minute for its next process, or Wine's services would start for each one.
  run("wineserver", "-p60");
  if (!run("wine", ...setVersion) || !run("wine", node, "-v")) {
    tearDown();
    throw new Error(`Wine could not start ${node}. It needs a 64-bit Wine, 8.0 or later.`);
  }
  provide("wine", { node, env });
  return tearDown;
}

/** Wine shows the whole file system as drive Z. */
export function onDriveZ(path) {
  return `Z:${path.replaceAll("/", "\\")}`;
}
