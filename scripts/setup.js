// Lets `npm start` and `npm test` work in a fresh clone: installs if need be, then builds.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("..", import.meta.url);

if (!existsSync(new URL("node_modules/.package-lock.json", root))) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", {
    cwd: fileURLToPath(root),
    stdio: "inherit",
  });
}
await import("./build.js");
