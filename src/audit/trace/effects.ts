import { posix } from "node:path";
import { interpreterOf } from "../../capture/command.ts";
import type { DiskPath } from "../../support/paths.ts";
import type { AccessTracker } from "./access-tracker.ts";
import { type Call, descriptorArgument, pathArguments } from "./calls.ts";
import { Links, type Route } from "./links.ts";
import type { WorkingFolder } from "./processes.ts";

/** The kernel's limit on a script whose interpreter is a script. */
const MOST_INTERPRETERS = 4;

const EFFECTS = {
  open: ["open", "openat", "openat2"],
  execute: ["execve", "execveat"],
  enter: ["chdir", "fchdir"],
  readLink: ["readlink", "readlinkat"],
  truncate: ["creat", "truncate", "truncate64", "ftruncate", "ftruncate64"],
  remove: ["unlink", "unlinkat"],
  move: ["rename", "renameat", "renameat2"],
  link: ["link", "linkat"],
  symlink: ["symlink", "symlinkat"],
  test: ["access", "faccessat", "faccessat2"],
  stat: ["stat", "stat64", "lstat", "lstat64", "newfstatat", "fstatat64", "statx"],
};

type Effect = keyof typeof EFFECTS;

const EFFECT_OF = new Map(
  Object.entries(EFFECTS).flatMap(([effect, names]) =>
    names.map((name) => [name, effect as Effect]),
  ),
);

/** These outnumber the rest, and matter only where inputs are to be left out. */
export const PROBING_CALLS = [...EFFECTS.test, ...EFFECTS.stat];
export const FILE_CALLS = [...EFFECT_OF.keys()].filter((name) => !PROBING_CALLS.includes(name));

/** Tells the tracker what each system call did to the files. */
export class Effects {
  readonly #tracker: AccessTracker;
  readonly #links = new Links();

  constructor(tracker: AccessTracker) {
    this.#tracker = tracker;
  }

  apply(call: Call, cwd: WorkingFolder): void {
    const paths = pathArguments(call);
    // Newer releases of strace show the working folder, which stays right if it is renamed.
    if (call.args.startsWith("AT_FDCWD<")) cwd.location = paths[0]?.folder ?? cwd.location;
    const [first = descriptorArgument(call), second = ""] = paths.map(({ path, folder }) =>
      absolute(folder ?? cwd.location, path),
    );
    if (first === undefined) return;

    switch (EFFECT_OF.get(call.name)) {
      case "open":
        this.#open(call, first);
        break;
      case "execute":
        this.#execute(first, cwd.location);
        break;
      case "enter":
        cwd.location = this.#follow(first);
        break;
      case "readLink":
        this.#tracker.read(this.#followToLastName(first));
        break;
      case "truncate":
        if (call.name === "creat" || call.args.endsWith(", 0"))
          this.#tracker.replace(this.#follow(first));
        break;
      case "remove":
        this.#remove(this.#followToLastName(first));
        break;
      case "move":
        this.#move(call, this.#followToLastName(first), this.#followToLastName(second));
        break;
      case "test":
        this.#probe("tested", call, first);
        break;
      case "stat":
        this.#probe("statted", call, first);
        break;
      case "link":
        this.#tracker.link(this.#followToLastName(first), this.#followToLastName(second));
        break;
      case "symlink":
        this.#tracker.replace(this.#followToLastName(second));
        this.#links.made(this.#followToLastName(second), paths[0]?.path ?? "");
        break;
    }
  }

  #open({ args, opened }: Call, asked: string): void {
    // Only a path that differs from the kernel's can have led through a link.
    const followed = asked === opened ? opened : this.#follow(asked);
    const location = opened ?? followed;
    const flags = new Set(args.match(/\bO_[A-Z]+/g));
    if (flags.has("O_DIRECTORY")) this.#tracker.probe("listed", location);
    if (flags.has("O_DIRECTORY") || flags.has("O_PATH") || flags.has("O_TMPFILE")) return;

    const isNew = flags.has("O_TRUNC") || (flags.has("O_CREAT") && flags.has("O_EXCL"));
    if (isNew) this.#tracker.replace(location);
    else if (!flags.has("O_RDONLY")) this.#tracker.write(location);
    if (!flags.has("O_WRONLY")) this.#tracker.read(location);
  }

  /** The kernel loads the interpreter on a `#!` line by itself, with no call to show for it. */
  #execute(asked: string, cwd: string, depth = 0): void {
    const program = this.#follow(asked);
    this.#tracker.read(program);
    const interpreter = depth < MOST_INTERPRETERS ? interpreterOf(program) : undefined;
    if (interpreter !== undefined) this.#execute(absolute(cwd, interpreter), cwd, depth + 1);
  }

  /** With `public` a link to `art`, `test -f public/logo.png` depends on `art/logo.png`. */
  #probe(how: "tested" | "statted", { name, args }: Call, asked: string): void {
    const stopsAtLink = name.startsWith("lstat") || args.includes("AT_SYMLINK_NOFOLLOW");
    const { links, destination } = stopsAtLink
      ? this.#links.followToLastName(asked)
      : this.#links.follow(asked);
    for (const location of [asked, ...links, destination]) this.#tracker.probe(how, location);
  }

  #remove(location: DiskPath): void {
    this.#tracker.replace(location);
    this.#links.gone(location);
  }

  #move({ args }: Call, source: string, target: string): void {
    if (args.includes("RENAME_EXCHANGE")) this.#tracker.exchange(source, target);
    else this.#tracker.move(source, target);
    this.#links.gone(source);
    this.#links.gone(target);
  }

  #follow(location: DiskPath): string {
    return this.#readLinksOn(this.#links.follow(location));
  }

  #followToLastName(location: DiskPath): string {
    return this.#readLinksOn(this.#links.followToLastName(location));
  }

  /** A link on the way is an input too: pointed elsewhere, it changes what is read. */
  #readLinksOn({ destination, links }: Route): string {
    for (const link of links) this.#tracker.read(link);
    return destination;
  }
}

/** Not normalised: after a link, `..` is the parent of its target. */
function absolute(folder: string, path: string): string {
  return posix.isAbsolute(path) ? path : `${folder}/${path}`;
}
