// The esbuild settings that dist/ and the single executable share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

export const common = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  target: "node20.19",
  write: false,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
  define: { PACKAGE_VERSION: JSON.stringify(version) },
};

export const commonJs = {
  ...common,
  format: "cjs",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  supported: { "dynamic-import": false },
  inject: ["scripts/shims/import-meta-url.js"],
  define: { ...common.define, "import.meta.url": "importMetaUrl" },
  alias: {
    // Its default build hides its imports from bundlers.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // yargs wants these only to lay out help, which we do ourselves, and they are slow to load.
    "string-width": "./scripts/shims/unused.js",
    cliui: "./scripts/shims/unused.js",
    // From Node 22, loading it prints a warning where both NO_COLOR and FORCE_COLOR are set.
    assert: "./scripts/shims/assert.js",
  },
};

/** Text of one byte a character loads faster, and esbuild leaves regular expressions unescaped. */
export function asAscii(source) {
  const asEscape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return Buffer.from(source.replace(/[\u0080-\uffff]/g, asEscape));
}
