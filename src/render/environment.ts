import type { EnvironmentPart } from "../store/environment.ts";
import type { RunRecord } from "../store/record.ts";

/** "linux-x64 with npm 11.3.0, node 22.3.0, node_modules (214 packages), .env". */
export function ranOnText({ platform, environment }: RunRecord): string | undefined {
  if (!environment || environment.parts.length === 0) return undefined;
  return `${platform} with ${partsText(environment.parts)}`;
}

export function partsText(parts: readonly EnvironmentPart[]): string {
  return parts.map(partText).join(", ");
}

export function partText({ kind, name, version }: EnvironmentPart): string {
  if (kind === "outputs") return `the outputs of ${name}`;
  if (version === undefined) return name;
  return kind === "packages" ? `${name} (${version})` : `${name} ${version}`;
}
