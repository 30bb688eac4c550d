import { type Folder, oncePerFolder } from "../discovery/project-files.ts";
import { roleByName } from "../discovery/roles.ts";
import type { Proposal, Recipe } from "../discovery/types.ts";
import type { Command } from "../shell/parse.ts";

const SESSION = /^@(?:nox\.)?session\b([\s\S]{0,2000}?)^def (\w+)\(.*\n((?:[ \t)].*\n|\r?\n)*)/gm;
const RUN = /\bsession\.run\(((?:[^()]|\([^()]*\))*)\)/g;
const ARGUMENT = /(?:"[^"]*"|'[^']*'|\{[^{}]*\}|\[[^[\]]*\]|\([^()]*\)|[^,])+/g;

export function noxSessions(folder: Folder): Proposal[] {
  return [...sessionsOf(folder).keys()].map((name) => ({
    command: { words: ["nox", "-s", name], folder: folder.path },
    origin: roleByName(name) ? "default" : "none",
    source: folder.fromRoot("noxfile.py"),
  }));
}

/** nox installs an environment for each run, so its commands are registered in its place. */
export function noxRecipe([program, ...args]: string[], folder: Folder): Recipe | undefined {
  if (program !== "nox" || !folder.has("noxfile.py")) return undefined;
  const sessions = sessionsOf(folder);
  const asked = args
    .map((arg) => arg.replace(/^--sessions?=|-(pypy)?[\d.]*(\$.*)?$|\(.*/g, ""))
    .filter((arg) => sessions.has(arg));
  const [name, ...others] = asked.length > 0 ? asked : [...sessions.keys()].filter(roleByName);
  if (name === undefined) return undefined;
  const wrapper = { obstacle: "nox would install its own environments", isWrapper: true };
  if (others.length === 0)
    return { ...wrapper, name: `nox:${name}`, commands: sessions.get(name) ?? [] };
  return {
    ...wrapper,
    commands: [name, ...others].map((each) => ({
      words: ["nox", "-s", each],
      folder: folder.path,
    })),
  };
}

/** The file is a program, of which only the `session.run` calls with literal words can be read. */
const sessionsOf = oncePerFolder((folder): Map<string, Command[]> => {
  const sessions = [...`${folder.text("noxfile.py").replaceAll("\r", "")}\n`.matchAll(SESSION)];
  return new Map(
    sessions.map(([, decorator = "", name = "", body = ""]) => [
      /\bname=["']([^"']+)/.exec(decorator)?.[1] ?? name,
      [...body.replace(/^[ \t]*#.*/gm, "").matchAll(RUN)].map(([, list = ""]) =>
        commandOf(list, folder),
      ),
    ]),
  );
});

function commandOf(list: string, folder: Folder): Command {
  const words = (list.match(ARGUMENT) ?? [])
    .map((argument) => argument.trim())
    .filter((argument) => argument !== "" && !/^\w+=|^\*.*posargs/.test(argument))
    .map((argument) => /^"([^"]*)"$|^'([^']*)'$/.exec(argument)?.slice(1).join("") ?? "$NOX_VALUE");
  return { words, folder: folder.path, needsShell: words.includes("$NOX_VALUE") };
}
