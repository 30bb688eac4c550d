import { isAbsolute, join } from "node:path";

/** Our folder in the user's cache, if the environment names one. */
export function cacheFolder({
  XDG_CACHE_HOME,
  LOCALAPPDATA,
  HOME,
}: NodeJS.ProcessEnv): string | undefined {
  const base = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
  return base && isAbsolute(base) ? join(base, "checkpoint-runner") : undefined;
}
