import * as z from "zod";
import { listOf, shorten, withoutRepeats } from "../../../support/text.ts";
import { listOfValid, readYaml, texts } from "../documents.ts";

const MOST_LISTED = 10;

const job = z.object({ script: texts });
const jobs = z
  .object({ include: listOfValid(job) })
  .optional()
  .catch(undefined);
const travisSchema = job.extend({ jobs, matrix: jobs });

/**
 * The lines of its scripts as a phrase, so that a check which only Travis names is not overlooked.
 * They are not registered, since such a file has often not been run for years.
 */
export function scriptsOfTravis(text: string): string | undefined {
  const travis = readYaml(text, travisSchema);
  if (!travis) return undefined;
  const included = [travis.jobs, travis.matrix].flatMap((each) => each?.include ?? []);
  const lines = [travis, ...included]
    .flatMap(({ script }) => script)
    .flatMap((script) => script.split("\n"))
    .map((line) => line.trim())
    .filter((line) => !/^(#|$|skip$)/.test(line));
  const shown = withoutRepeats(lines).map((line) => `"${shorten(line, 80)}"`);
  return shown.length > 0 ? listOf(shown, MOST_LISTED) : undefined;
}
