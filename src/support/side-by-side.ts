/** Like `Promise.all`, but fails only when all have ended, so that none outlives the clean-up. */
export async function sideBySide(jobs: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(jobs)) {
    if (result.status === "rejected") throw result.reason;
  }
}
