// Keeps what a release stores and what it offers, so that tests can hold every later build to both.
// Run it once for each release. NAME is the format version and the commit, such as v1-4fdbefe.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { recordInterface } from "./release/interface.js";
import { recordStoredData } from "./release/stored-data.js";

const repository = fileURLToPath(new URL("..", import.meta.url));
const [name, dist = join(repository, "dist")] = process.argv.slice(2);
if (name === undefined) refuse("Usage: node scripts/record-release.js NAME [DIST]");

const releases = join(repository, "tests/compatibility/releases");
const storedFile = join(releases, `${name}.json`);
const interfaceFile = join(releases, "interfaces", `${name}.json`);
if ([storedFile, interfaceFile].some(existsSync)) {
  refuse(`${name} is recorded already, and a record is never replaced.`);
}

const stored = await recordStoredData(resolve(dist));
save(interfaceFile, await recordInterface(resolve(dist)));
save(storedFile, stored);

function save(file, record) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(record, null, 2)}\n`);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}
