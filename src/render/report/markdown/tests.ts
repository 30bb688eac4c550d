import { describeTest } from "../../../gate/test-names/changes.ts";
import type { HandoffReport } from "../../../report/types.ts";
import { shorten } from "../../../support/text.ts";
import { markup } from "../markup.ts";
import { testGroups, testTally } from "../test-changes.ts";
import type { Section } from "./budget.ts";
import { code, folded } from "./syntax.ts";

const MOST_LISTED = 30;
const MOST_UNFOLDED = 10;

export function tests(report: HandoffReport): Section {
  const groups = testGroups(report);
  const items = groups.map(({ task, title, count, tests }) => {
    const lines = tests
      .slice(0, MOST_LISTED)
      .map((test) => `- ${describeTest(test, (text) => code(shorten(text, 200)))}`);
    const more = count > lines.length ? [`- and ${count - lines.length} more`] : [];
    const summary = markup`${title}: ${count} in <code>${task}</code>`;
    return folded(summary.source, [...lines, ...more].join("\n"), count <= MOST_UNFOLDED);
  });
  const heading = `### Tests (${testTally(groups)})`;
  return { items, noun: "list", render: (kept) => [heading, ...kept].join("\n\n") };
}
