import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { manifestText } from "../../inputs/manifest.ts";
import { storedFiles } from "../../inputs/own-files.ts";
import { Scan } from "../../inputs/scan.ts";
import { selectEntry } from "../../inputs/select.ts";
import type { Project } from "../../project/project.ts";
import { cachedScan, saveCache } from "../../project/scans.ts";
import { normalizeRegistry } from "../../registry/normalize.ts";
import { reportPatterns } from "../../registry/types.ts";
import { digestOf, sha256 } from "../../support/digest.ts";

/** A root's files, to tell later whether anything has changed. */
export interface Files {
  /** Of every file that git does not ignore, the registry and guides among them. */
  manifest: string;
  /** Also covers what cannot be read, and the ignored files that a task names. */
  digest: string;
}

/** `project` is absent while the registry is broken, which must not hide what has changed. */
export async function scanFiles(root: string, project: Project | undefined): Promise<Files> {
  const registry = project?.registry ?? normalizeRegistry({ tasks: {} }, []);
  const tasks = [...registry.tasks.values()];
  const scan = project ? cachedScan(project) : new Scan({ root, registry, env: {} });

  const selected = await selectEntry(scan.tree, root, anchorsOf("**"), {
    skipped: Glob.of(["**/.git", ...tasks.flatMap(reportPatterns)]),
    barred: storedFiles(registry),
    takesIgnored: false,
  });
  const { files, unreadable } = await scan.hasher.hashAll(selected.nodes, false);
  // A task with a refused path throws here. The gate reports that, so it is ignored.
  const scanned = await Promise.allSettled(tasks.map((task) => scan.current(task)));
  if (project) saveCache(project, scan.cache);

  const manifest = manifestText(files);
  const inputs = scanned.map((it) => it.status === "fulfilled" && it.value.inputs.digest);
  const digest = digestOf([sha256(manifest), selected.unreadable, unreadable, inputs]);
  return { manifest, digest };
}
