import { type WaitOptions, waitForRuns } from "../status/wait.ts";
import { listOf } from "../support/text.ts";
import type { Context } from "./context.ts";

/** What `--wait` does before `status` or `verify` looks. */
export async function waitInTerminal(context: Context, options: WaitOptions): Promise<void> {
  const { progress } = context;
  await waitForRuns(context.project(), {
    ...options,
    onWaiting: (tasks) => progress.show("waiting", () => `waiting for ${listOf(tasks)}`),
  });
  progress.hide("waiting");
}
