import { REGISTRY_PATH, type Registry, reportPatterns } from "../registry/types.ts";
import { Glob } from "./glob.ts";

/** The state file with its temporary and set-aside copies, and the evidence folder. */
export function storedFiles({ state, evidence }: Registry): Glob {
  const stateFolder = state.split("/");
  const stateName = (stateFolder.pop() ?? "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const stateAndCopies = new RegExp(`^${stateName}(\\.\\d+|\\.damaged-[\\dTZ-]+)?$`);
  return Glob.ofSegments([[...stateFolder, stateAndCopies], evidence.split("/")]);
}

/** The registry, guides, records and test reports. A folder or glob in `files` never matches them. */
export function ownFiles(registry: Registry): Glob {
  const reports = [...registry.tasks.values()].flatMap(reportPatterns);
  const patterns = new Set([REGISTRY_PATH, "checks/**/*.md", "**/.git", ...reports]);
  return storedFiles(registry).or(Glob.of([...patterns]));
}
