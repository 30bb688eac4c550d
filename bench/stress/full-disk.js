import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SWEEP = fileURLToPath(new URL("full-disk-sweep.js", import.meta.url));

/** Mounts a small tmpfs that only the sweep can see, and that goes away with it. */
export async function onFullDisk(trial, { pageStep }) {
  const disk = join(trial.folder, "disk");
  mkdirSync(disk);
  const script = 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"';
  const onDisk = (...argv) =>
    spawnSync("unshare", ["-rm", "sh", "-c", script, disk, ...argv], { encoding: "utf8" });

  const probe = onDisk("true");
  if (probe.status !== 0) {
    return trial.skip(
      `a tmpfs cannot be mounted here: ${probe.error?.message ?? probe.stderr.trim()}`,
    );
  }

  const { status, stdout, stderr } = onDisk(
    process.execPath,
    SWEEP,
    trial.folder,
    disk,
    String(pageStep),
  );
  if (status !== 0) throw new Error(stderr);
  const { outcomes, violations } = JSON.parse(stdout);
  for (const outcome of outcomes) trial.count(outcome);
  for (const violation of violations) trial.demand(false, violation);
}
