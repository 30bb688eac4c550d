// Writes schema/. Node 20 cannot import TypeScript, so the generator is bundled first.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("schemas.js", import.meta.url))],
  bundle: true,
  platform: "node",
  format: "esm",
  write: false,
});
const source = Buffer.from(outputFiles[0].contents).toString("base64");
const { SCHEMAS } = await import(`data:text/javascript;base64,${source}`);
for (const [name, text] of Object.entries(SCHEMAS)) {
  writeFileSync(new URL(`../schema/${name}`, import.meta.url), text);
}
