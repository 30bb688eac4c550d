import { causeOf } from "../support/errors.ts";
import type { RootPath } from "../support/paths.ts";

export interface Unreadable {
  path: RootPath;
  cause: string;
  /** Set for a submodule that cannot stand for the commit which its parent records. */
  submodule?: SubmoduleError["state"];
}

export class SubmoduleError extends Error {
  readonly state: "absent" | "differs" | "sparse";

  constructor(state: SubmoduleError["state"], commit: string) {
    const problems = {
      absent: "is not checked out",
      differs: `is not clean at its recorded commit, ${commit.slice(0, 7)}`,
      sparse: "has a sparse checkout that leaves files out",
    };
    super(`the submodule ${problems[state]}`);
    this.state = state;
  }
}

export function unreadable(path: RootPath, error: unknown): Unreadable {
  const cause = causeOf(error);
  return error instanceof SubmoduleError
    ? { path, cause, submodule: error.state }
    : { path, cause };
}
