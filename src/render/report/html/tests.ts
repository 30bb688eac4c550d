import { describeTest } from "../../../gate/test-names/changes.ts";
import type { HandoffReport } from "../../../report/types.ts";
import { markup as html, type Markup } from "../markup.ts";
import { testGroups, testTally } from "../test-changes.ts";
import { fold, pathList, section } from "./parts.ts";

const MOST_UNFOLDED = 12;

export function testsSection(report: HandoffReport): Markup | false {
  const groups = testGroups(report);
  const folds = groups.map(({ task, title, count, tests, more }) =>
    fold(
      html`${title} <span class="aside">${count} in ${task}</span>`,
      [
        pathList(tests.map((test) => describeTest(test))),
        more > 0 && html`<p class="muted">And ${more} more.</p>`,
      ],
      count <= MOST_UNFOLDED,
    ),
  );
  const body = html`<div class="card padded">${folds}</div>`;
  return groups.length > 0 && section("tests", "Tests", body, testTally(groups));
}
