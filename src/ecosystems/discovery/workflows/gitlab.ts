import * as z from "zod";
import { withoutRepeats } from "../../../support/text.ts";
import {
  listOfValid,
  optionalText,
  readYaml,
  tableOfValid,
  texts,
  textTable,
  unreadable,
} from "../documents.ts";
import type { Folder } from "../project-files.ts";
import type { Found } from "../types.ts";
import { Allowance, lineCount, TOO_LARGE } from "./allowance.ts";
import { REFERENCE_TAG, References } from "./gitlab-references.ts";
import { MAY_FAIL, NEEDS_SERVICES, proposalsIn, whyJobIsNoCheck } from "./job.ts";

const FILE = ".gitlab-ci.yml";
/** GitLab follows `extends` through eleven levels. */
const MOST_BASES = 50;

const anyTable = z.record(z.string(), z.unknown());
const jobSchema = z.object({
  stage: optionalText,
  when: optionalText,
  only: texts,
  before_script: texts,
  script: texts,
  variables: textTable,
  allow_failure: z.unknown().optional(),
  environment: z.unknown().optional(),
  services: z.unknown().optional(),
});
const includes = listOfValid(z.union([z.string(), anyTable]));

type Table = z.infer<typeof anyTable>;

export function readGitLab(root: Folder): Found[] {
  if (!root.has(FILE)) return [];
  const found: Found[] = [];
  const entries = new Map<string, { source: string; entry: Table }>();
  const files = new Set([FILE]);
  for (const source of files) {
    const document = readYaml(root.text(source), anyTable, [REFERENCE_TAG]);
    if (!document) found.push({ warnings: [unreadable(source)] });
    for (const [name, entry] of Object.entries(tableOfValid(anyTable).parse(document))) {
      if (!entries.has(name)) entries.set(name, { source, entry });
    }
    for (const item of includes.parse(document?.include)) {
      const path = String(typeof item === "string" ? item : (item.local ?? Object.values(item)[0]));
      const local = path.replace(/^\//, "");
      if (root.has(local)) files.add(local);
      else
        found.push({
          skipped: [{ name: path, source, reason: "it is a file outside this repository" }],
        });
    }
  }

  const everywhere = textTable.parse(entries.get("variables")?.entry);
  const sharedVariables = Object.keys(everywhere).length;
  const allowance = new Allowance();
  const entryOf = (name: string): Table | undefined => entries.get(name)?.entry;
  const bases = new Map(
    [...entries].map(([name, { entry }]) => [name, texts.parse(entry.extends)]),
  );
  const references = new References(entryOf);
  for (const [name, { source }] of entries) {
    if (name.startsWith(".")) continue;
    const entry = withInherited(name, bases, entryOf);
    const [before_script, script] = [entry.before_script, entry.script].map((lines) =>
      references.spelledOut(lines),
    );
    if (!before_script || !script) {
      found.push({ skipped: [{ name, source, reason: TOO_LARGE }] });
      continue;
    }
    const job = jobSchema.parse({ ...entry, before_script, script });
    if (job.script.length === 0) continue;
    const size = {
      lines: lineCount(job.script.join("\n")),
      variables: sharedVariables + Object.keys(job.variables).length,
    };
    const reason = whyNoCheck(name, job) ?? (allowance.spend(size) ? undefined : TOO_LARGE);
    if (reason) {
      found.push({ skipped: [{ name, source, reason }] });
      continue;
    }
    const step = {
      source,
      // Only `cd` matters of what comes before.
      script: [...job.before_script.filter((line) => /^cd \S+$/.test(line)), ...job.script].join(
        "\n",
      ),
      folder: ".",
      jobVariables: { ...everywhere, ...job.variables },
      variables: {},
      obstacle: [
        job.allow_failure === true && MAY_FAIL,
        job.services !== undefined && NEEDS_SERVICES,
      ].find((obstacle) => obstacle !== false),
    };
    found.push({ proposals: proposalsIn(step) });
  }
  return found;
}

function withInherited(
  name: string,
  bases: Map<string, string[]>,
  entryOf: (name: string) => Table | undefined,
): Table {
  const names = new Set([name]);
  for (const each of names) {
    if (names.size > MOST_BASES) break;
    for (const base of bases.get(each)?.toReversed() ?? []) names.add(base);
  }
  const nearestLast = withoutRepeats([...names, "default"]).toReversed();
  return Object.assign(Object.create(null), ...nearestLast.map(entryOf));
}

function whyNoCheck(name: string, job: z.infer<typeof jobSchema>): string | undefined {
  const isRare = job.only.length > 0 && job.only.every((when) => /^(tags|schedules)$/.test(when));
  if (job.when === "manual" || isRare) return "it does not run on pushes or merge requests";
  if (job.environment !== undefined) return "it deploys";
  return whyJobIsNoCheck(name) ?? whyJobIsNoCheck(job.stage ?? "");
}
