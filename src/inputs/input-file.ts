import type { RootPath } from "../support/paths.ts";
import type { Stamp } from "./stamp.ts";
import type { TreeNode } from "./tree.ts";

/** File, executable file, link, or special file. */
export type FileType = "f" | "x" | "l" | "s";

export interface InputFile extends Stamp {
  path: RootPath;
  source: Pick<TreeNode, "location"> & Partial<Pick<TreeNode, "isIgnored" | "isExecutable">>;
  type: FileType;
  hash: string;
}
