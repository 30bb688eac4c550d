import { posix } from "node:path";
import {
  calledAmong,
  callsIn,
  type ScriptCall,
  scriptsIn,
} from "../../ecosystems/javascript/script-calls.ts";
import { type Command, commandsIn } from "../../ecosystems/shell/parse.ts";
import { foldersUpToRoot } from "../../inputs/automatic.ts";
import { anchorsOf, Glob } from "../../inputs/glob.ts";
import { selectEntry } from "../../inputs/select.ts";
import type { FileTree } from "../../inputs/tree.ts";
import { readTreeText } from "../../inputs/tree-text.ts";
import { normalizePath } from "../../registry/normalize.ts";
import type { Task } from "../../registry/types.ts";
import { CheckpointError } from "../../support/errors.ts";
import { append } from "../../support/lists.ts";
import { lazy, remembered } from "../../support/memo.ts";

/** Settings in `.npmrc` that change what a script's text does. */
const NPM_SETTINGS = /^[ \t]*(script-shell|node-options|ignore-scripts)[ \t]*=(.*)$/gm;

export interface Script {
  /** A `package.json`, or an `.npmrc` for a setting. */
  file: string;
  name: string;
  text: string;
}

interface Package {
  folder: string;
  scripts: Map<string, string>;
}

/** Finds the package scripts that tasks run, by reading alone. */
export class ScriptFinder {
  readonly #tree: FileTree;
  readonly #root: string;
  readonly #packages = new Map<string, Promise<Package | undefined>>();

  constructor(tree: FileTree, root: string) {
    this.#tree = tree;
    this.#root = root;
  }

  /** With their pre and post scripts, and all that those call in turn. */
  async scriptsOf({ argv, cwd }: Task): Promise<Script[]> {
    const found = new Map<string, Script>();
    const commands: Command[] = [{ words: argv, folder: cwd }];
    // The list grows as it is read.
    for (const command of commands) {
      for (const call of callsIn(command)) {
        for (const { folder, scripts } of await this.#packagesFor(call)) {
          const file = posix.join(folder, "package.json");
          for (const [name, text] of calledAmong(scripts, call)) {
            if (found.has(`${file} ${name}`)) continue;
            found.set(`${file} ${name}`, { file, name, text });
            append(commands, commandsIn(text, folder));
          }
        }
      }
    }
    const scripts = [...found.values()];
    if (scripts.length === 0) return [];
    // Under `npm run`, ignore-scripts skips only the pre and post scripts.
    const hasHooks = scripts.some(({ name }) => /^(pre|post)/.test(name));
    const settings = await this.#settings(cwd);
    return [...scripts, ...settings.filter(({ name }) => hasHooks || name !== "ignore-scripts")];
  }

  async #packagesFor({ folder, inWorkspaces }: ScriptCall): Promise<Package[]> {
    const folders = inWorkspaces
      ? await this.#allFolders()
      : foldersUpToRoot(normalizePath(folder));
    const packages = await Promise.all(folders.map((candidate) => this.#packageIn(candidate)));
    const present = packages.filter((candidate) => candidate !== undefined);
    return inWorkspaces ? present : present.slice(0, 1);
  }

  readonly #allFolders = lazy(async (): Promise<string[]> => {
    const skipped = Glob.of(["**/.git", "**/node_modules"]);
    const rules = { skipped, barred: Glob.NOTHING, takesIgnored: false };
    const { nodes } = await selectEntry(
      this.#tree,
      this.#root,
      anchorsOf("**/package.json"),
      rules,
    );
    await this.#tree.fetch?.(nodes);
    return nodes.map(({ path }) => posix.dirname(path));
  });

  #packageIn(folder: string): Promise<Package | undefined> {
    return remembered(this.#packages, folder, async () => {
      const text = await this.#read(posix.join(folder, "package.json"));
      return text === undefined ? undefined : { folder, scripts: scriptsIn(text) };
    });
  }

  async #settings(cwd: string): Promise<Script[]> {
    const settings: Script[] = [];
    for (const file of foldersUpToRoot(cwd).map((folder) => posix.join(folder, ".npmrc"))) {
      const lines = [...((await this.#read(file)) ?? "").matchAll(NPM_SETTINGS)];
      const values = new Map(lines.map(([, name = "", text = ""]) => [name, text.trim()]));
      append(
        settings,
        [...values].map(([name, text]) => ({ file, name, text })),
      );
    }
    return settings;
  }

  /** A file that cannot be read holds no scripts, so any that it had count as removed. */
  async #read(path: string): Promise<string | undefined> {
    try {
      return (await readTreeText(this.#tree, this.#root, path))?.text;
    } catch (error) {
      if (error instanceof CheckpointError) throw error;
      return undefined;
    }
  }
}
