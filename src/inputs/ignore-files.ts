import ignore, { type Ignore } from "ignore";
import { readIfPresent } from "../support/files.ts";
import { remembered } from "../support/memo.ts";
import { decodeName } from "../support/raw-names.ts";
import type { FolderEntry } from "./folder-entries.ts";
import { type Ignores, UNHEARD_OF_NAMES } from "./ignores.ts";
import { childPath } from "./tree.ts";

/** No path is longer, and a far longer rule is too large for a regular expression. */
const LONGEST_RULE = 4096;
/** Each further star in a name, or `**` in a rule, multiplies the time that a failing match takes. */
const MOST_STARS = 3;

/** What `.gitignore` files say, for where git is absent or will not answer. */
export class IgnoreFiles implements Ignores {
  readonly #top: string;
  readonly #start: string;
  readonly #rulesByFolder = new Map<string, Ignore>();

  /** Rules are read from `top` down; questions are relative to `start`, a path below it. */
  constructor(top: string, start: string) {
    this.#top = top;
    this.#start = start;
  }

  async ignoredAmong(folder: string, entries: readonly FolderEntry[]): Promise<Set<string>> {
    const path = [this.#start, folder].filter(Boolean).join("/");
    const rules = this.#rulesIn(path);
    const ignored = entries.filter(({ name, kind }) =>
      rules.ignores(childPath(path, name) + (kind === "folder" ? "/" : "")),
    );
    return new Set(ignored.map(({ name }) => name));
  }

  async ignoresContents(folder: string): Promise<boolean> {
    const probes = UNHEARD_OF_NAMES.map((name): FolderEntry => ({ name, kind: "file" }));
    return (await this.ignoredAmong(folder, probes)).size === probes.length;
  }

  /** One rule list for each folder, in which deeper files come later and so win. */
  #rulesIn(folder: string): Ignore {
    return remembered(this.#rulesByFolder, folder, () => {
      const parent = folder.slice(0, Math.max(0, folder.lastIndexOf("/")));
      const inherited = folder === "" ? emptyRules() : this.#rulesIn(parent);
      const own = this.#linesIn(folder).map((line) => anchoredAt(folder, line));
      return own.length === 0 ? inherited : emptyRules().add(inherited).add(own);
    });
  }

  #linesIn(folder: string): string[] {
    try {
      const bytes = readIfPresent(`${this.#top}/${childPath(folder, ".gitignore")}`);
      const text = bytes ? decodeName(bytes).replace(/^\uFEFF/, "") : "";
      return text
        .split(/\r?\n/)
        .filter((line) => line.length <= LONGEST_RULE && !/^(#|!?\/?\s*$)/.test(line))
        .flatMap(withoutSlowRule);
    } catch {
      // Like git, pass over rules that cannot be read. That can only add inputs.
      return [];
    }
  }
}

/** A rule with too many stars is dropped, or widened if it is an exception. Both only add inputs. */
function withoutSlowRule(line: string): string[] {
  const names = line.split("/");
  const starsIn = (name: string): number => name.split(/\*+/).length - 1;
  const isSlow =
    names.some((name) => starsIn(name) > MOST_STARS) ||
    names.filter((name) => name.includes("**")).length > MOST_STARS;
  if (!isSlow) return [line];
  return line.startsWith("!") ? ["!*"] : [];
}

function emptyRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** Rewrites a rule of the `.gitignore` in `folder` so that it means the same from the top. */
function anchoredAt(folder: string, line: string): string {
  if (folder === "") return line;
  const negation = line.startsWith("!") ? "!" : "";
  const rule = line.slice(negation.length);
  const isAnchored = rule.trimEnd().slice(0, -1).includes("/");
  const prefix = folder.replace(/[\\*?[\]]/g, "\\$&");
  return `${negation}/${prefix}/${isAnchored ? rule.replace(/^\//, "") : `**/${rule}`}`;
}
