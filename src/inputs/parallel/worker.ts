import { lstatSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { systemPath } from "../../support/raw-names.ts";
import { hashSmallFile } from "../read-file.ts";
import { type Assignment, SharedReadings } from "./shared-readings.ts";

// The second thread. It does only the plain cases; errors and large files are the main thread's.

const { locations: joined, hashes, normalizesEol, memory }: Assignment = workerData;
const locations = joined.split("\0");
const readings = new SharedReadings(locations.length, memory);

for (let row = locations.length - 1; readings.isLeftForWorker(row); row--) {
  try {
    const location = locations[row] ?? "";
    const reading = hashes ? hashSmallFile(location, normalizesEol) : undefined;
    readings.put(row, hashes ? reading?.stats : lstatSync(systemPath(location)), reading?.hash);
  } catch {
    readings.put(row);
  }
}
