import { lstatSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { systemPath } from "../../support/raw-names.ts";
import { hashSmallFile } from "../read-file.ts";
import { type Assignment, SharedReadings } from "./shared-readings.ts";

// The second thread. It does only the plain cases; errors and large files are the main thread's.

const LONGEST_IDLE_MS = 1000;
const idleTimer = setTimeout(() => parentPort?.close(), LONGEST_IDLE_MS);

parentPort?.on("message", (assignment: Assignment) => {
  fillRows(assignment);
  idleTimer.refresh();
});

function fillRows(assignment: Assignment): void {
  const { rows, firstRow, hashes, normalizesEol, memory } = assignment;
  const locations = assignment.locations.split("\0");
  const readings = new SharedReadings(rows, memory);
  for (
    let row = firstRow + locations.length - 1;
    row >= firstRow && readings.isLeftForWorker(row);
    row--
  ) {
    try {
      const location = locations[row - firstRow] ?? "";
      const reading = hashes ? hashSmallFile(location, normalizesEol) : undefined;
      readings.put(row, hashes ? reading?.stats : lstatSync(systemPath(location)), reading?.hash);
    } catch {
      readings.put(row);
    }
  }
}
