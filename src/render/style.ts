import type { Status } from "../store/record.ts";

type Paint = (text: string) => string;

/** How to write to one terminal or pipe. */
export interface Style {
  bold: Paint;
  dim: Paint;
  red: Paint;
  green: Paint;
  yellow: Paint;
  magenta: Paint;
  cyan: Paint;
  /** Infinity on a pipe, where lines are never wrapped. */
  columns: number;
  now: number;
}

export function createStyle(hasColour: boolean, columns = Number.POSITIVE_INFINITY): Style {
  const paint =
    (on: number, off: number): Paint =>
    (text) =>
      hasColour && text !== "" ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    magenta: paint(35, 39),
    cyan: paint(36, 39),
    columns,
    now: Date.now(),
  };
}

export const MARKS: Record<Status, string> = {
  passed: "✓",
  pending: "●",
  failed: "✗",
  unverified: "?",
  running: "▸",
};

const COLOURS = {
  passed: "green",
  pending: "yellow",
  failed: "red",
  unverified: "magenta",
  running: "cyan",
} as const;

export function paintFor(status: Status, style: Style): Paint {
  return style[COLOURS[status]];
}
