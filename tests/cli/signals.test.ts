import { afterEach, expect, test, vi } from "vitest";
import { catchingSignals } from "../../src/cli/signals.ts";

afterEach(() => vi.useRealTimers());

// Real signals cannot be timed to the millisecond on a busy machine, so these are only announced.
test.each([
  ["Ctrl-C passed on by npm", "SIGINT", 3, false],
  ["the rest of a closing terminal's signals", "SIGHUP", 1000, false],
  ["Ctrl-C pressed again", "SIGINT", 200, true],
])("after Ctrl-C, %s (%s, %i ms later) kills at once: %s", async (_, second, afterMs, kills) => {
  vi.useFakeTimers({ toFake: ["performance"] });

  await catchingSignals(async ({ signal, killSignal }) => {
    const announce = (name) => process.listeners(name).at(-1)(name);
    announce("SIGINT");
    vi.advanceTimersByTime(afterMs);
    announce(second);

    expect([signal.reason, killSignal.aborted]).toEqual(["SIGINT", kills]);
  });
});
