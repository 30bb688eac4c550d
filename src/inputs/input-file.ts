import type { Stamp } from "./stamp.ts";

/** File, executable file, link, or special file. */
export type FileType = "f" | "x" | "l" | "s";

export interface InputFile extends Stamp {
  path: string;
  source: { location: string };
  type: FileType;
  hash: string;
}
