import type { Repair } from "../history/repair.ts";
import { listOf } from "../support/text.ts";
import { asLines, printable } from "./text.ts";

export function renderRepair({
  setAside,
  rebuilt,
  restoredLogs,
  lostLogs,
  unlocked,
  busy,
}: Repair): string {
  const about = (names: string[], say: (list: string) => string): string[] =>
    names.length > 0 ? [say(listOf(names, 8))] : [];
  const lines = [
    ...about(unlocked, (list) => `Cleared the lock of ${list}.`),
    ...(setAside === null ? [] : [`Set the damaged state aside as ${setAside}.`]),
    ...about(rebuilt, (list) => `Rebuilt the record of ${list} from history.`),
    ...about(restoredLogs, (list) => `Restored the log of ${list} from history.`),
    ...about(lostLogs, (list) => `History has no intact log of ${list}; only a new run makes one.`),
    ...about(busy, (list) => `Left the log of ${list} alone: a runner holds the lock.`),
  ];
  const last = lines.length > 0 ? "Next: checkpoint status" : "Nothing needed repair.";
  return asLines([...lines.map(printable), last]);
}
