import { kindOfFile } from "../../inputs/file-kinds.ts";

// Against an ancestor's run, a test may be missing because of the base's own later commits. These
// rules tell the two apart. Where they cannot, the branch is not blamed.

/** What one side changed: the base since the baseline, or the branch since the merge base. */
export interface Side {
  paths: readonly string[];
  /** The lines that its diff adds or removes. */
  lines: string;
}

export interface Blame {
  /** Whether a change in the number of tests can only be the branch's doing. */
  isCountComparable: boolean;
  isBranchsDoing(test: { name: string; file?: string | null | undefined }): boolean;
}

export const ALL_ON_THE_BRANCH: Blame = { isCountComparable: true, isBranchsDoing: () => true };

/** Rust is not here, since its tests live in its sources. */
const SOURCE = /\.([cm]?[jt]sx?|py|go|java|kt|scala|cs|rb|php|c|cc|cpp|h|hpp|s?css)$/;
const TEST_OR_SETTINGS = /test|spec|fixture|config|setup|(^|\/)(t|e2e)\/|(^|\/)\./i;
const NAME_SEPARATOR = / > | › |::/;

export function blameBetween(base: Side, branch: Side): Blame {
  const [byBase = [], byBranch = []] = [base, branch].map(({ paths }) =>
    paths.filter(canAffectTests),
  );
  if (byBase.length === 0) return ALL_ON_THE_BRANCH;
  const isCountComparable = !byBase.some(canDefineTests) && byBranch.some(canDefineTests);
  return {
    isCountComparable,
    isBranchsDoing({ name, file }) {
      const title = name.split(NAME_SEPARATOR).at(-1) ?? name;
      const isItsFile = (path: string): boolean => Boolean(file) && `/${path}`.endsWith(`/${file}`);
      if (base.lines.includes(title)) return false;
      if (branch.lines.includes(title)) return true;
      if (byBase.some(isItsFile)) return false;
      return byBranch.some(isItsFile) || isCountComparable;
    },
  };
}

/** Prose can hold tests too, as a fixture does. */
export function canAffectTests(path: string): boolean {
  return kindOfFile(path) === undefined || /test|spec|fixture/i.test(path);
}

function canDefineTests(path: string): boolean {
  return !SOURCE.test(path) || TEST_OR_SETTINGS.test(path);
}

export function changedLines(patch: string): string {
  return patch
    .split("\n")
    .filter((line) => /^[+-](?!\+\+ |-- )/.test(line))
    .join("\n");
}
