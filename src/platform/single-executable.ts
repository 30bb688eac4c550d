import { getAsset } from "node:sea";

/** Filled in by the build. */
declare const IS_SINGLE_EXECUTABLE: boolean | undefined;

/** Whether Node.js and all our bundles are one file. There is then no dist/, and no `node`. */
export const isSingleExecutable = typeof IS_SINGLE_EXECUTABLE === "boolean" && IS_SINGLE_EXECUTABLE;

/** The source of a bundle inside the single executable, by the name that it has in dist/. */
export function embeddedBundle(name: string): string {
  return Buffer.from(getAsset(name)).toString("latin1");
}
