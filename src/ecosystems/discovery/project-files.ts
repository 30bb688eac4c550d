import { join, posix } from "node:path";
import { listTracked } from "../../git/listing.ts";
import { workTreeAround } from "../../git/work-tree.ts";
import { foldersUpToRoot } from "../../inputs/automatic.ts";
import { DiskTree } from "../../inputs/disk-tree.ts";
import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { IgnoreFiles } from "../../inputs/ignore-files.ts";
import { selectEntry } from "../../inputs/select.ts";
import { findExecutable } from "../../platform/index.ts";
import { readIfPresent } from "../../support/files.ts";
import { lazy, remembered } from "../../support/memo.ts";
import { pathInside } from "../../support/paths.ts";
import { decodeText } from "../../support/text.ts";

const LARGEST_MANIFEST = 4 * 2 ** 20;

/** What a project holds, as discovery sees it. Paths are relative to the root. */
export class ProjectFiles {
  readonly root: string;
  /** What git does not ignore, leaving out installed packages. */
  readonly files: readonly string[];
  readonly tracked: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly #rules: IgnoreFiles;
  readonly #trackedNames = lazy(() => new Set(this.tracked));
  readonly #folders = new Map<string, Folder>();

  static async of(root: string, env: NodeJS.ProcessEnv = {}): Promise<ProjectFiles> {
    const skipped = Glob.of(["**/.git", "**/node_modules", "**/site-packages"]);
    const rules = { skipped, barred: Glob.NOTHING, takesIgnored: false };
    const { nodes } = await selectEntry(new DiskTree(root), root, anchorsOf("**"), rules);
    const files = nodes.map(({ path }) => path);
    const tracked = await listTracked(root);
    return new ProjectFiles({ root, files, tracked, env }, await sharedIgnoreRules(root));
  }

  private constructor(
    { root, files, tracked, env }: Pick<ProjectFiles, "root" | "files" | "tracked" | "env">,
    rules: IgnoreFiles,
  ) {
    this.root = root;
    this.files = files;
    this.tracked = tracked;
    this.env = env;
    this.#rules = rules;
  }

  isTracked(path: string): boolean {
    return this.#trackedNames().has(path);
  }

  /** The same object for the same path. It need not exist, and then has no files. */
  folder(path: string): Folder {
    return remembered(this.#folders, path, () => new Folder(this, path));
  }

  /** Whether a `.gitignore` covers the path, which need not exist. A folder's ends in "/". */
  async ignores(path: string): Promise<boolean> {
    const parent = posix.dirname(path);
    const kind = path.endsWith("/") ? "folder" : "file";
    const entry = { name: posix.basename(path), kind } as const;
    return (await this.#rules.ignoredAmong(parent === "." ? "" : parent, [entry])).size > 0;
  }

  /** Empty if the file is absent or cannot be read. */
  text(path: string): string {
    try {
      const options = { mostBytes: LARGEST_MANIFEST, followLink: true };
      const bytes = readIfPresent(join(this.root, path), options);
      return bytes ? decodeText(bytes) : "";
    } catch {
      return "";
    }
  }
}

/** One folder of a project. Its paths are relative to itself. */
export class Folder {
  readonly tree: ProjectFiles;
  /** "." for the root. */
  readonly path: string;
  readonly files: readonly string[];
  readonly #names = lazy(() => new Set(this.files));

  constructor(tree: ProjectFiles, path: string) {
    this.tree = tree;
    this.path = path;
    const prefix = path === "." ? "" : `${path}/`;
    const inside = tree.files.filter((file) => file.startsWith(prefix));
    this.files = inside.map((file) => file.slice(prefix.length));
  }

  has(path: string): boolean {
    return this.#names().has(path);
  }

  matching(pattern: RegExp): string[] {
    return this.files.filter((file) => pattern.test(file));
  }

  text(path: string): string {
    return this.tree.text(this.fromRoot(path));
  }

  /** This folder, then each one above it up to the root. */
  upToRoot(): Folder[] {
    return foldersUpToRoot(this.path).map((path) => this.tree.folder(path));
  }

  /** Whether a task that runs here would find the program. */
  hasProgram(name: string): boolean {
    const local = this.upToRoot().map((folder) => folder.location(`node_modules/.bin/${name}`));
    const places = name.includes("/") ? [name] : [...local, name];
    return places.some((place) => findExecutable(place, this.location("."), this.tree.env));
  }

  fromRoot(path: string): string {
    return posix.join(this.path, path);
  }

  location(path: string): string {
    return join(this.tree.root, this.path, path);
  }
}

/** Makes `read` remember its answer for each folder. */
export function oncePerFolder<T>(read: (folder: Folder) => T): (folder: Folder) => T {
  const answers = new WeakMap<Folder, { value: T }>();
  return (folder) => remembered(answers, folder, () => ({ value: read(folder) })).value;
}

/** Only `.gitignore` files: the registry must also suit those who lack this user's own rules. */
async function sharedIgnoreRules(root: string): Promise<IgnoreFiles> {
  const top = workTreeAround(root)?.top ?? root;
  const fromTop = new IgnoreFiles(top, pathInside(top, root) ?? "");
  return (await fromTop.ignoresContents("")) ? new IgnoreFiles(root, "") : fromTop;
}
