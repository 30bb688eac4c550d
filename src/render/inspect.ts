import type { InspectedEntry, InspectedTool, Inspection } from "../run/inspect.ts";
import { formatDuration } from "../support/duration.ts";
import { commandLine, count, listOf } from "../support/text.ts";
import { partText } from "./environment.ts";
import { findingLines, heading, section } from "./status.ts";
import type { Style } from "./style.ts";
import { aligned, asLines, padded, printable, withHomeAsTilde } from "./text.ts";
import { lastLine } from "./verdict.ts";

const LABEL_WIDTH = 12;

export function renderInspection(inspection: Inspection, style: Style): string {
  const lines = Object.entries(fieldsOf(inspection)).flatMap(([label, values]) =>
    values.map(
      (value, index) =>
        `  ${style.dim(padded(index === 0 ? label : "", LABEL_WIDTH))}${printable(value)}`,
    ),
  );
  const { root, task, ready, obstacles, next } = inspection;
  const verdict = ready
    ? lastLine(style.green("READY"), `${task} can start. Nothing was run.`, next, style)
    : lastLine(style.red("NOT_READY"), `${printable(listOf(obstacles))}.`, next, style);
  const findings = section(findingLines(inspection.findings, style));
  return asLines([heading({ root, branch: null }, style), "", ...lines, "", ...findings, verdict]);
}

/** A field without lines is not shown. */
function fieldsOf(inspection: Inspection): Record<string, string[]> {
  const { task, description, executable, timeoutMs, maxAgeMs, guide } = inspection;
  const traits = [
    !inspection.enabled && "disabled",
    !inspection.required && "optional",
    inspection.manual && "manual",
    inspection.clean && "clean",
  ].filter(Boolean);
  const title = traits.length > 0 ? `${task} (${traits.join(", ")})` : task;
  return {
    task: description ? [title, description] : [title],
    command: [commandLine(inspection.argv)],
    executable: [executable === null ? "cannot be started" : withHomeAsTilde(executable)],
    folder: [inspection.cwd === "." ? "the root" : inspection.cwd],
    timeout: timeoutMs === null ? [] : [formatDuration(timeoutMs)],
    "max age": maxAgeMs === null ? [] : [formatDuration(maxAgeMs)],
    expects: Object.entries(inspection.expect).map(
      ([key, value]) => `${key} ${JSON.stringify(value)}`,
    ),
    inputs: inputLines(inspection.inputs),
    excluded: inOneLine(inspection.excluded),
    outputs: inOneLine(inspection.outputs),
    links: inspection.outsideLinks.map(
      (path) => `${path} leads outside the root, where nothing is hashed`,
    ),
    unreadable: inspection.unreadable.map(({ path, cause }) => `${path}: ${cause}`),
    variables: [
      ...inspection.env.map(({ name, set }) => `${name} (${set ? "set" : "unset"})`),
      ...inspection.setEnv.map((name) => `${name} (fixed by the registry)`),
    ],
    tools: inspection.tools.flatMap(toolLines),
    "runs on": inspection.environment
      ? inOneLine(inspection.environment.map(partText))
      : ["not tracked"],
    platforms: inOneLine(inspection.platforms),
    needs: inspection.prerequisites.map(({ message }) => message),
    guide: guide === null ? [] : [guide],
    status: [inspection.status, ...inspection.reasons.map(({ message }) => message)],
  };
}

function inputLines(entries: InspectedEntry[]): string[] {
  const rows = aligned(entries.map((entry) => [entry.entry, matchesOf(entry)]));
  return entries.flatMap(({ files = [], entry }, index) => [
    rows[index]?.join("  ") ?? entry,
    ...files.filter((file) => file !== entry).map((file) => `  ${file}`),
  ]);
}

function matchesOf({ origin, count: amount }: InspectedEntry): string {
  if (origin === "files") return amount > 0 ? count(amount, "file") : "DEAD: it matches nothing";
  return `${count(amount, "file")} (${origin === "automatic" ? "added by itself" : "optional"})`;
}

function toolLines({ name, path, shim }: InspectedTool): string[] {
  const found = `${name}  ${path === null ? "not on PATH" : withHomeAsTilde(path)}`;
  if (!shim) return [found];
  const kind = shim.manager ? `a shim of ${shim.manager}` : "a shim";
  // A first entry in `files` would take the place of every other input.
  const advice = shim.versionFileIsInput
    ? `${shim.versionFile} is an input`
    : `its bytes hide the version, so add ${shim.versionFile ?? "its version file"} to "optionalFiles"`;
  return [found, `  ${kind}: ${advice}`];
}

function inOneLine(items: string[]): string[] {
  return items.length > 0 ? [items.join(", ")] : [];
}
