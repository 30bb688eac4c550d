import { fileURLToPath } from "node:url";

const PRELOAD = fileURLToPath(new URL("shifted-clock.cjs", import.meta.url));

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const YEAR = 365 * DAY;

/** Variables under which the CLI's clock is `ms` ahead. The system's clock is not touched. */
export function clockAhead(ms) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, CLOCK_AHEAD_MS: String(ms) };
}
