import type { DiskPath, RootPath } from "../support/paths.ts";
import type { Stamp } from "./stamp.ts";

/** File, executable file, link, or special file. */
export type FileType = "f" | "x" | "l" | "s";

export interface InputFile extends Stamp {
  path: RootPath;
  source: { location: DiskPath };
  type: FileType;
  hash: string;
}
