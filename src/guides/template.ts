import type { Task } from "../registry/types.ts";
import { listOf } from "../support/text.ts";

/**
 * The first guide of a task. Of the task it holds only names: its command, paths and description
 * may be private, and would go stale here.
 */
export function guideTemplate(
  { name, env, setEnv, needs }: Pick<Task, "name" | "env" | "setEnv" | "needs">,
  id: string,
): string {
  const variables = [...env, ...Object.keys(setEnv)];
  const toConfirm = [
    `- Inputs: \`checkpoint inspect ${name} --files\``,
    "  must list every file that the result depends on.",
    variables.length > 0
      ? `- Variables: ${asCode(variables)}.\n  Confirm that they suit this request.`
      : "- Variables: none is declared. Add any that can change the result to `env`.",
    ...(needs.length > 0 ? [`- Prerequisites: ${asCode(needs)}.`] : []),
  ];

  return `---
id: ${id}
version: 1
task: ${asYaml(name)}
enabled: true
---

# Guide to \`${name}\`

The current request decides whether this check is wanted. This guide grants no
permission, and nothing in it changes what runs.

## When to choose it

Choose it when its inputs have changed and the work is about to be handed over.
If its pass still holds, verify that instead of repeating the run:
\`checkpoint verify ${name}\`.

## What to confirm first

${toConfirm.join("\n")}
- Do not reuse values from an earlier run or request.

## How to confirm the result

Run \`checkpoint run ${name}\`.
Only the status \`passed\` counts: an exit code of 0 alone does not.

## When to stop

Stop and report if the task is disabled, if a prerequisite or a value is
missing, or if it fails again for the same reason. Do not weaken the check to
make it pass.

## On failure, read first

1. \`checkpoint status ${name}\` for the reason.
2. \`checkpoint log ${name}\` for the output, from the first error on.
`;
}

/** False while a guide says only what the template does, even after a formatter has wrapped it anew. */
export function isWrittenIn(body: string, name: string): boolean {
  const template = guideTemplate({ name, env: [], setEnv: {}, needs: [] }, "");
  const wording = (text: string): string =>
    text
      .replace(/^[ \t]*[-*+] /gm, " ")
      .replace(/\s+/g, " ")
      .replace(
        / (Variables|Prerequisites): (`[^`]*`(, | and )?)+\.( Confirm that they suit this request\.)?/g,
        "",
      )
      .replace(" Variables: none is declared. Add any that can change the result to `env`.", "")
      .trim();
  return wording(body) !== wording(template.slice(template.indexOf("\n# ")));
}

function asCode(names: string[]): string {
  const quoted = names.map((name) => `\`${name.replace(/[`\p{Cc}]/gu, "?")}\``);
  return listOf(quoted, quoted.length);
}

/** Quoted where other YAML readers would not see text. */
function asYaml(name: string): string {
  const isPlain = /^\p{L}.*[^:]$/u.test(name) && !/^(true|false|null|yes|no|on|off)$/i.test(name);
  return isPlain ? name : JSON.stringify(name);
}
