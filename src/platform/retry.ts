import { renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../support/errors.ts";
import { isWindows } from "./system.ts";

const BUSY_CODES = new Set<string | undefined>(["EPERM", "EACCES", "EBUSY"]);
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** Windows refuses to replace or remove a file while a reader or a virus scanner has it open. */
export async function retryWhileBusy<T>(operation: () => Promise<T>): Promise<T> {
  for (const pause of isWindows ? PAUSES_MS : []) {
    try {
      return await operation();
    } catch (error) {
      if (!BUSY_CODES.has(systemCode(error))) throw error;
      await sleep(pause);
    }
  }
  return operation();
}

export function renameWithRetries(from: string, to: string): Promise<void> {
  return retryWhileBusy(async () => renameSync(from, to));
}
