import type { TestId } from "../../test-results/test-list.ts";
import type { Rerun } from "../rerun.ts";

export const JAVA_RERUNS: Rerun[] = [
  {
    runner: "surefire",
    program: /^mvnw?$/,
    args(test, args) {
      const method = methodOf(test);
      const filter = `-Dtest=${test.file}${method ? `#${method}` : ""}`;
      // Without the second flag, the first module that lacks the class fails the build.
      return [...args, filter, "-Dsurefire.failIfNoSpecifiedTests=false"];
    },
  },
  {
    runner: "gradle",
    program: /^gradlew?$/,
    args(test, args) {
      const method = methodOf(test);
      const flags = args.filter((word) => word.startsWith("-"));
      return [...flags, "test", "--tests", method ? `${test.file}.${method}` : test.file];
    },
  },
];

/** A display name does not say which method it is, so the whole class runs. */
function methodOf({ name }: TestId): string | undefined {
  return /^([\p{L}_$][\p{L}\p{N}_$]*)(?:$|[([{])/u.exec(name)?.[1];
}
