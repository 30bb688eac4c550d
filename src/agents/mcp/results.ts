import type { CallToolResult } from "@modelcontextprotocol/server";
import { errorDocument } from "../../render/json.ts";
import { printable } from "../../render/text.ts";
import { messageOf } from "../../support/errors.ts";
import { boundedDocument } from "./bounded-document.ts";
import type { VerdictSummary } from "./verdict-summary.ts";

const MOST_CHARACTERS = 16_000;
const KEPT_AT_END = 4000;

/** What a tool answers: the command line's JSON, and the same for reading. */
export interface ToolAnswer {
  document: object;
  text: string;
  summary?: VerdictSummary;
  isError?: boolean;
}

export function resultOf({ document, text, summary, isError = false }: ToolAnswer): CallToolResult {
  return {
    content: [{ type: "text", text: bounded(text) }],
    structuredContent: boundedDocument({ ...summary }, document),
    isError,
  };
}

export function failureOf(error: unknown): CallToolResult {
  const text = `error: ${printable(messageOf(error))}`;
  return resultOf({ document: errorDocument(error), text, isError: true });
}

/** Cuts out the middle, since the verdict comes last, and only between lines. */
function bounded(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  const start = text.slice(0, MOST_CHARACTERS - KEPT_AT_END - 200).toWellFormed();
  const end = text.slice(-KEPT_AT_END).replace(/^[^\n]*\n?/, "");
  const left = text.length - start.length - end.length;
  return `${start}\n[${left} characters are left out; the command line prints them]\n${end}`;
}
