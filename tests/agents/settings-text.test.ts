import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/agents/hosts.ts";
import { withHandler, withoutHandler } from "../../src/agents/install/handlers.ts";

const slot = { host: HOSTS.claude, event: "Stop", words: "hook claude stop" };
const OURS = "checkpoint hook claude stop '--scope=src/**'";
const handler = (command) => JSON.stringify({ type: "command", command });
const stopHooks = (...groups) => `{ "hooks": { "Stop": [${groups.join(", ")}] } }`;
const group = (...commands) => `{ "hooks": [${commands.map(handler).join(", ")}] }`;

function commandsIn(text) {
  const errors = [];
  const { hooks } = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return (hooks?.Stop ?? []).flatMap((entry) => entry?.hooks ?? []).map(({ command }) => command);
}

test.each([
  '{ "model": "x" }',
  '{\n  "model": "x", // why\n}\n',
  '{\n  "model": "x" // why\n  /* more */\n}\n',
  '{\n    "hooks": {\n        "Other": []\n    }\n}',
  '{\n  "hooks": {\n    "Stop": [\n      // later\n    ]\n  }\n}\n',
  stopHooks("null", "7", group("./notify")),
  stopHooks(group("checkpoint hook claude stop && ./notify", "checkpoint hook claude stopwatch")),
])("a handler goes into %j and out again, leaving no trace", (text) => {
  const installed = withHandler(text, slot, OURS);

  expect(commandsIn(installed)).toEqual([...commandsIn(text), OURS]);
  expect(withHandler(installed, slot, OURS)).toBe(installed);
  expect(withoutHandler(installed, slot)).toBe(text);
});

test.each([
  [stopHooks(group("a", OURS, "b")), ["a", "b"]],
  [stopHooks(group(OURS), group("a"), group(OURS, OURS)), ["a"]],
  [`{ "hooks": { "Stop": [ // mine\n${group(OURS)}, ${group("a")}] } }`, ["a"]],
  [`{ "hooks": { "Stop": [${group("a")}, // mine\n${group(OURS)} /* last */] } }`, ["a"]],
])("ours is found among the others in %j, and kept only once", (text, others) => {
  const updated = withHandler(text, slot, "checkpoint hook claude stop");

  expect(commandsIn(withoutHandler(text, slot))).toEqual(others);
  expect(commandsIn(updated).sort()).toEqual([...others, "checkpoint hook claude stop"]);
});
