import { posix } from "node:path";
import { withoutHereDocuments } from "./here-documents.ts";

export interface Command {
  words: string[];
  /** Relative to the root. */
  folder: string;
  /** Its words alone would do something else: it has a variable, a glob, a pipe or a condition. */
  needsShell?: boolean;
  /** Its output goes to a file or to another command. */
  isRedirected?: boolean;
  /** It needs a shell only to expand a glob. */
  hasOnlyGlobs?: boolean;
  /** `|| true` follows it. */
  mayFail?: boolean;
}

/** Beyond it a `cd` is taken to fail, or thousands in a row would take quadratic time. */
const LONGEST_FOLDER = 1024;
const TOKEN = /#[^\n]*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"';&|()])+|&&|\|\||[;&|()\n]/g;
const OPERATOR = /^(&&|\|\||[;&|()\n])$/;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'/g;
const OPENS_BLOCK = /^(if|for|while|until|case|\{)$/;
const CLOSES_BLOCK = /^(fi|done|esac|\})$/;
const PRECEDES_COMMAND = /^(if|while|until|then|elif|else|do|!|\{)$/;

/** The commands of a shell script, each with the folder that `cd` has led to. Nothing is expanded. */
export function commandsIn(script: string, start: string): Command[] {
  const commands: Command[] = [];
  const subshells: { folder: string; isSubstitution: boolean }[] = [];
  let [folder, previousFolder, folderOutsideBlock, depth] = [start, start, start, 0];

  for (const { tokens, before, after } of simpleCommandsIn(script)) {
    const opened = tokens.slice(0, 2).filter((token) => OPENS_BLOCK.test(token)).length;
    // Where a branch that may not be taken leads says nothing of the commands after it.
    if (depth === 0) folderOutsideBlock = folder;
    if (depth === 1 && tokens[0] === "fi") folder = folderOutsideBlock;
    depth = Math.max(0, depth + opened - Number(CLOSES_BLOCK.test(tokens[0] ?? "")));
    while (PRECEDES_COMMAND.test(tokens[0] ?? "")) tokens.shift();
    const words = tokens.map(unquoted);
    const [program = "", target = "."] = words;

    if (/^(cd|pushd|popd)$/.test(program)) {
      const goesBack = program === "popd" || target === "-";
      [previousFolder, folder] = [folder, goesBack ? previousFolder : folderAt(folder, target)];
    } else if (words.length > 0 && !CLOSES_BLOCK.test(program)) {
      const isCaptured = subshells.some(({ isSubstitution }) => isSubstitution);
      const isRedirected = isCaptured || after === "|" || tokens.some(redirectsOutput);
      const previous = commands.at(-1);
      if (previous && before === "||" && /^(true|:)$/.test(program)) previous.mayFail = true;
      const isGuarded = before === "&&" && /^(\[\[?|test)$/.test(previous?.words[0] ?? "");
      const isConditional =
        depth > 0 || isGuarded || [before, after].some((next) => /^(\|\|?|&)$/.test(next));
      const needsShell = isRedirected || isConditional || tokens.some(isExpanded);
      const hasOnlyGlobs =
        needsShell && !isRedirected && !isConditional && !/[$`<]/.test(tokens.join());
      commands.push({
        words,
        folder,
        needsShell,
        isRedirected,
        ...(hasOnlyGlobs && { hasOnlyGlobs }),
      });
    }

    if (after === "(") subshells.push({ folder, isSubstitution: tokens.length > 0 });
    if (after === ")") folder = subshells.pop()?.folder ?? folder;
  }
  return commands;
}

export function folderAt(folder: string, path: string): string {
  if (folder.length > LONGEST_FOLDER && !posix.isAbsolute(path)) return folder;
  // Normalising many `../` takes quadratic time. What is left names no folder of the project.
  if (path.length > LONGEST_FOLDER) return `${path.slice(0, LONGEST_FOLDER)}…`;
  return (posix.isAbsolute(path) ? path : posix.join(folder, path)).replace(/(?<=.)\/$/, "");
}

interface SimpleCommand {
  tokens: string[];
  /** The operators on either side. */
  before: string;
  after: string;
}

function* simpleCommandsIn(script: string): Generator<SimpleCommand> {
  const text = withoutHereDocuments(script.replace(/\\\r?\n/g, " ")).replaceAll("2>&1", "");
  let [tokens, before]: [string[], string] = [[], ""];
  for (const [token] of `${text}\n`.matchAll(TOKEN)) {
    if (OPERATOR.test(token)) {
      yield { tokens, before, after: token };
      [tokens, before] = [[], token];
    } else if (!token.startsWith("#")) {
      tokens.push(token);
    }
  }
}

function unquoted(token: string): string {
  return token.replace(QUOTED, "$1$2").replaceAll('\\"', '"');
}

function redirectsOutput(token: string): boolean {
  return /(?<!2)>/.test(token.replace(QUOTED, ""));
}

function isExpanded(token: string): boolean {
  return /[$`]/.test(token.replace(/'[^']*'/g, "")) || /[*?<>]|^~/.test(token.replace(QUOTED, ""));
}
