import type { Document } from "yaml";
import * as z from "zod";
import { shorten } from "../support/text.ts";

const FRONT_MATTER = /^(---[ \t]*\r?\n)((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const OPENING = /^---[ \t]*\r?\n/;
/** The parser takes seconds over a few hundred kilobytes of mistakes. */
const LONGEST_FRONT_MATTER = 2 ** 16;

const text = z.string("must be text");

// Other keys are the user's own, and mean nothing here.
const fieldsSchema = z.object({
  id: text.optional(),
  version: text.optional(),
  task: text.optional(),
  enabled: text.regex(/^(true|false)$/i, "must be true or false").optional(),
});

export interface FrontMatter {
  id: string | null;
  version: number | string | null;
  task: string | null;
  enabled: boolean;
}

export type GuideText =
  { kind: "valid"; frontMatter: FrontMatter; body: string } | { kind: "invalid"; cause: string };

export async function parseGuide(source: string): Promise<GuideText> {
  const [whole = "", , yaml] = FRONT_MATTER.exec(source) ?? [];
  if (yaml === undefined && OPENING.test(source)) {
    return { kind: "invalid", cause: 'its front matter has no closing "---" line' };
  }

  if (yaml !== undefined && yaml.length > LONGEST_FRONT_MATTER) {
    return { kind: "invalid", cause: "its front matter is over 64 KiB. Move text below it" };
  }

  let fields: unknown = {};
  if (yaml?.trim()) {
    // The parser recurses, and throws only when that overflows the stack.
    const document = await parseYaml(yaml).catch(() => undefined);
    if (!document) return { kind: "invalid", cause: "its front matter is nested too deeply" };
    const [error] = document.errors;
    if (error) {
      const line = yaml.slice(0, error.pos[0]).split("\n").length + 1;
      return { kind: "invalid", cause: `line ${line} is not valid YAML (${error.message})` };
    }
    try {
      fields = document.toJS() ?? {};
    } catch {
      return { kind: "invalid", cause: "its front matter has an alias that cannot be resolved" };
    }
  }

  const parsed = fieldsSchema.safeParse(fields, { jitless: true });
  if (!parsed.success) return { kind: "invalid", cause: causeAmong(parsed.error.issues) };
  const { id, version, task, enabled } = parsed.data;
  const frontMatter = {
    id: id || null,
    version: /^\d{1,9}$/.test(version ?? "") ? Number(version) : version || null,
    task: task || null,
    enabled: enabled?.toLowerCase() !== "false",
  };
  return { kind: "valid", frontMatter, body: source.slice(whole.length).replace(/^(\r?\n)+/, "") };
}

/** A valid guide with its switch moved, and every other character as it was. */
export async function withGuideEnabled(source: string, enabled: boolean): Promise<string> {
  const eol = source.includes("\r\n") ? "\r\n" : "\n";
  const [, opening = "", yaml] = FRONT_MATTER.exec(source) ?? [];
  if (yaml === undefined) return ["---", `enabled: ${enabled}`, "---", "", source].join(eol);

  const { isMap, isNode } = await import("yaml");
  const { contents } = await parseYaml(yaml);
  const spliced = (start: number, end: number, replacement: string): string =>
    source.slice(0, opening.length + start) + replacement + source.slice(opening.length + end);
  if (!isMap(contents)) return spliced(yaml.length, yaml.length, `enabled: ${enabled}${eol}`);

  const value = contents.get("enabled", true);
  if (isNode(value) && value.range) return spliced(value.range[0], value.range[1], `${enabled}`);
  const [start = 0] = contents.range ?? [];
  if (contents.flow) return spliced(start + 1, start + 1, ` enabled: ${enabled},`);
  const indent = yaml.slice(yaml.lastIndexOf("\n", start) + 1, start);
  return spliced(yaml.length, yaml.length, `${indent}enabled: ${enabled}${eol}`);
}

/** The failsafe schema reads every value as text, so that a task may be named `1e3` or `null`. */
async function parseYaml(yaml: string): Promise<Document> {
  const { parseDocument } = await import("yaml");
  return parseDocument(yaml, { schema: "failsafe", prettyErrors: false, logLevel: "error" });
}

function causeAmong([issue]: z.core.$ZodIssue[]): string {
  const [key] = issue?.path ?? [];
  if (key === undefined) return 'its front matter must be lines of "key: value"';
  return `"${shorten(String(key), 40)}" in its front matter ${issue?.message}`;
}
