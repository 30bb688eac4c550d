import { decodeName } from "../../support/raw-names.ts";

/** What one line of `strace -f -y -xx` says, with the two halves of a split call joined. */
export type TraceEvent = { kind: "call"; pid: number; call: Call } | { kind: "ended"; pid: number };

/** A system call that succeeded. */
export interface Call {
  name: string;
  /** As strace printed them. */
  args: string;
  result: number;
  /** Where the returned descriptor leads, with every link followed by the kernel. */
  opened: string | undefined;
}

// With -xx every byte of a name is an escape, so no name can be mistaken for punctuation.
const BYTES = String.raw`(?:\\x[\da-f]{2})*`;
const LINE = /^(\d+) +(.*)/;
const FIRST_HALF = / <(?:unfinished|pid changed to \d+) \.\.\.>$/;
const SECOND_HALF = /^<\.\.\. \w+ resumed>/;
/** `name(args) = 3<where it leads>` */
const SUCCESS = new RegExp(String.raw`^(\w+)\((.*)\) += (\d+)(?:<(${BYTES}))?`);
/** A socket that does not block is connected later, by no call of its own. */
const CONNECTING = / = -1 EINPROGRESS .*$/;
/** `"path"`, or `AT_FDCWD<folder>, "path"`, or the same with a descriptor. */
const PATH_ARGUMENT = new RegExp(`(?:(?:AT_FDCWD|\\d+)(?:<(${BYTES})[^"]*?)?, )?"(${BYTES})"`, "g");
const FIRST_DESCRIPTOR = new RegExp(`^\\d+<(${BYTES})`);

export const FORKS = ["clone", "clone3", "fork", "vfork"];

export class CallReader {
  /** A thread is in one call at a time. */
  readonly #firstHalves = new Map<number, string>();

  /** Whether some process has begun to start another, whose number is not known yet. */
  get isForking(): boolean {
    return [...this.#firstHalves.values()].some((half) =>
      FORKS.includes(half.slice(0, half.indexOf("("))),
    );
  }

  read(line: string): TraceEvent | undefined {
    const [, number, text] = LINE.exec(line) ?? [];
    if (text === undefined) return undefined;
    const pid = Number(number);
    if (text.startsWith("+++")) return this.#end(pid, text);
    if (FIRST_HALF.test(text)) {
      this.#firstHalves.set(pid, text.replace(FIRST_HALF, ""));
      return undefined;
    }

    const whole = text.replace(SECOND_HALF, () => this.#firstHalves.get(pid) ?? "");
    this.#firstHalves.delete(pid);
    const [, name, args = "", result, opened] =
      SUCCESS.exec(whole.replace(CONNECTING, " = 0")) ?? [];
    if (name === undefined) return undefined;
    return {
      kind: "call",
      pid,
      call: { name, args, result: Number(result), opened: decoded(opened) },
    };
  }

  #end(pid: number, text: string): TraceEvent {
    this.#firstHalves.delete(pid);
    const successor = /^\+\+\+ superseded by execve in pid (\d+)/.exec(text)?.[1];
    if (successor === undefined) return { kind: "ended", pid };
    // A thread that calls execve finishes the call under its leader's number.
    const thread = Number(successor);
    this.#firstHalves.set(pid, this.#firstHalves.get(thread) ?? "");
    this.#firstHalves.delete(thread);
    return { kind: "ended", pid: thread };
  }
}

export interface PathArgument {
  path: string;
  /** The folder that a relative path starts from, where the call names one. */
  folder: string | undefined;
}

export function pathArguments({ args }: Call): PathArgument[] {
  return [...args.matchAll(PATH_ARGUMENT)].map(([, folder, path]) => ({
    path: decoded(path) ?? "",
    folder: decoded(folder),
  }));
}

/** Where the descriptor that is a call's first argument leads. */
export function descriptorArgument({ args }: Call): string | undefined {
  return decoded(FIRST_DESCRIPTOR.exec(args)?.[1]);
}

function decoded(escapes: string | undefined): string | undefined {
  return escapes ? decodeName(Buffer.from(escapes.replaceAll("\\x", ""), "hex")) : undefined;
}
