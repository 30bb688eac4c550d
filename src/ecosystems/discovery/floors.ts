import { type Program, SOME_TESTS } from "./types.ts";

/** A run that may rightly be empty. */
const MAY_BE_EMPTY = /--pass-?with-?no-?tests|--no-tests[= ](pass|warn)|--permit-no-files/i;

/** For a runner whose summary is read, unless a flag or one of its `settings` files hides it. */
export function countedUnless(hidden?: RegExp, settings?: RegExp): NonNullable<Program["floor"]> {
  return ({ line, folder }) => {
    const files = settings ? folder.matching(settings) : [];
    const text = [line, ...files.map((file) => folder.text(file))].join("\n");
    return MAY_BE_EMPTY.test(line) || hidden?.test(text) ? undefined : SOME_TESTS;
  };
}
