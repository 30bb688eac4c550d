import { constants } from "node:os";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface Interruption {
  /** Aborts at the first signal, with its name as the reason. */
  signal: AbortSignal;
  /** Aborts at the second Ctrl-C. */
  killSignal: AbortSignal;
}

/** Checks run in groups of their own and get no Ctrl-C, so we catch it and pass it on. */
export async function catchingSignals<T>(
  work: (interruption: Interruption) => Promise<T>,
): Promise<T> {
  const [stop, kill] = [new AbortController(), new AbortController()];
  const onSignal = (name: NodeJS.Signals): void => {
    // A closing terminal sends several signals at once; only Ctrl-C again means "now".
    if (stop.signal.aborted && name === "SIGINT") kill.abort(name);
    stop.abort(name);
  };
  // Never `once`: with no listener left, write-file-atomic's exit hook raises the signal again.
  for (const name of ENDING_SIGNALS) process.on(name, onSignal);
  try {
    return await work({ signal: stop.signal, killSignal: kill.signal });
  } finally {
    for (const name of ENDING_SIGNALS) process.off(name, onSignal);
  }
}

/** The shell's convention. */
export function exitCodeForSignal(name: unknown): number {
  const number = Object.entries(constants.signals).find(([known]) => known === name)?.[1];
  return number === undefined ? 1 : 128 + number;
}
