import { expect, test } from "vitest";
import { needlessBlock } from "../../src/agents/hooks/needless-block.ts";

const registry = { tasks: new Map([["paid", { manual: true }]]) };

test.each([
  ["nothing else", ["paid"], [], "not-for-agent"],
  ["another check", ["paid", "unit"], [], undefined],
  ["a weakened check", ["paid"], [{ effect: "blocks" }], undefined],
])("with a manual check and %s open, the agent is let go or not", (_, names, findings, because) => {
  const tasks = names.map((name) => ({ name, demanded: true, status: "pending" }));
  const state = { kind: "judged", report: { tasks, findings } };
  expect(needlessBlock({ event: {}, state, registry, blocks: 0 })).toBe(because);
});
