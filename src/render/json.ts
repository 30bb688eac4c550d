import { codeOf, messageOf } from "../support/errors.ts";

// JSON.stringify leaves these as they are, but a terminal or a CI runner would act on them.
// They are the C1 controls, line separators, marks that reorder text, and `##[`.
const ACTIVE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#\[)/g;

export function renderJson(document: unknown, indent = 2): string {
  const asEscape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(document, null, indent).replace(ACTIVE, asEscape)}\n`;
}

export function errorDocument(error: unknown): object {
  return { version: 1, ok: false, error: { code: codeOf(error), message: messageOf(error) } };
}
