import type { Task } from "../../registry/types.ts";
import type { RootPath } from "../../support/paths.ts";
import { entryFor } from "../entry-for.ts";
import { matcherOf } from "../glob.ts";
import type { Subject } from "./subject.ts";
import type { Diagnosis } from "./types.ts";

/** With more, the entry is wrong as a whole. */
const MOST_EXCEPTIONS = 5;

/** `lacks` tells whether a task's entries ask for a file that is none of its inputs. */
export async function hidesSources(
  subject: Subject,
  lacks: (path: RootPath) => boolean,
): Promise<Diagnosis | undefined> {
  const { key, entry, sign, list, matches } = subject;
  // A report that is named in full is a report, even if someone has committed it.
  const isReportGlob = key.startsWith("expect.") && /[*?]/.test(entry);
  if (sign || !(key === "exclude" || key === "outputs" || isReportGlob)) return undefined;

  const isListed = matcherOf(list);
  const paths = (await matches.sourcesOf([entry])).filter(
    (path) => isListed(path) && lacks(path) && (isReportGlob || !matches.own.matches(path)),
  );
  if (paths.length === 0) return undefined;
  const suspicion = { kind: "hides-sources", paths } as const;
  if (key !== "outputs") return { suspicion, replacement: {} };

  // A committed build stays an input, and building it again must give the same bytes.
  const hasOthers =
    (await matches.of(entry)).length > paths.length ||
    (await matches.ignoredOf(`${entry}/**/*`)).length > 0;
  if (!hasOthers || paths.length > MOST_EXCEPTIONS)
    return { suspicion, replacement: { allowRewrite: [entry] } };
  const allowRewrite = paths.map(entryFor);
  const outputs = [entry, ...allowRewrite.map((path) => `!${path}`)];
  return { suspicion, replacement: { outputs, allowRewrite } };
}

/** Whether `files` or `optionalFiles` would match, if nothing else had a say. */
export function asksFor({ files, optionalFiles }: Task): (path: RootPath) => boolean {
  const inFiles = matcherOf(files);
  const inOptional = matcherOf(optionalFiles);
  return (path) => inFiles(path) || inOptional(path);
}
