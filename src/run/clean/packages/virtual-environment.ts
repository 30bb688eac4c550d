import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DiskPath } from "../../../support/paths.ts";
import type { InstallEntry, InstallLayout } from "./mirror.ts";

const CONTAINER = /^(bin|Scripts|lib(64)?(\/[^/]+)?|.*\/site-packages)$/is;
/** Scripts start with the interpreter's path, and the rest are how editable installs are made. */
const NAMES_PROJECT =
  /^(pyvenv\.cfg|(bin|Scripts)\/[^/]+)$|\/site-packages\/([^/]+\.(pth|egg-link)|_[^/]+\.py|[^/]+\/direct_url\.json)$/;

export const VIRTUAL_ENVIRONMENT: InstallLayout = {
  isLeftOut: (path) => path.endsWith("/site-packages/__pycache__"),
  isContainer: (path) => CONTAINER.test(path) && !/\/site-packages\//.test(path),
  mayNameProject: (path) => NAMES_PROJECT.test(path),
};

export function isVirtualEnvironment(location: DiskPath): boolean {
  return existsSync(join(location, "pyvenv.cfg"));
}

/** The record of a package that was installed from a folder. Installers rewrite it when that moves. */
export function isLocalInstall({ name, location }: InstallEntry): boolean {
  return name.endsWith(".dist-info") && existsSync(join(location, "direct_url.json"));
}
