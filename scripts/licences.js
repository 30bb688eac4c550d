import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The licence of each package that a bundled file belongs to. */
export function licenceNotices(root, bundledFiles) {
  const folders = bundledFiles.flatMap(
    (file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => noticeFor(resolve(root, folder)));
  return notices.sort().join(`\n${"-".repeat(80)}\n\n`);
}

function noticeFor(folder) {
  const { name, version, license } = JSON.parse(
    readFileSync(resolve(folder, "package.json"), "utf8"),
  );
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file
    ? readFileSync(resolve(folder, file), "utf8").trim()
    : `Licensed under ${license}.`;
  return `${name} ${version}\n\n${text}\n`;
}
