import { executableOffPath } from "../../platform/own-program.ts";
import { asLines, printable } from "../../render/text.ts";
import { pathInside } from "../../support/paths.ts";
import { HOSTS } from "../hosts.ts";
import type { Installation, ManualEdit } from "./types.ts";

export function describeInstallation(installation: Installation, isRemoval: boolean): string {
  const { root, host, path, action, dryRun, commands, text, shared, edit = "add" } = installation;
  const file = printable(pathInside(root, path) ?? path);
  const subject = host === "git" ? "the pre-push hook" : "the start and stop hooks";
  const preview = dryRun && text !== null ? [...linesOf(text), ""] : [];

  switch (action) {
    case "installed":
      if (dryRun) return asLines([...preview, `Would install ${subject} in ${file}, as above.`]);
      return asLines([
        `Installed ${subject} in ${file}.`,
        ...(shared ? ["It is shared: it runs, with these flags, in all your repositories."] : []),
        ...pathLines(executableOffPath()),
        ...(host === "git" ? [] : [`Commit that file to share them. ${HOSTS[host].activation}`]),
      ]);
    case "removed":
      return asLines([
        ...preview,
        `${dryRun ? "Would remove" : "Removed"} ${subject} from ${file}.`,
      ]);
    case "unchanged":
      if (isRemoval) return `Nothing to remove: checkpoint has no hook in ${file}.\n`;
      return `Nothing to do: ${file} already has ${subject}.\n`;
    case "declined":
      return asLines([
        `Nothing was installed: your global core.hooksPath makes ${file} serve all your repositories.`,
        "To verify the pushes of every one that has a registry, repeat this command with --global.",
        "To give this repository its own hooks in place of the global ones, repeat it after:",
        "",
        ...commands,
      ]);
    case "occupied":
      return asLines([
        `${file} is not ours alone, so it was left as it is.`,
        ...(shared ? ["It is shared: a change to it applies to all your repositories."] : []),
        INSTRUCTIONS[edit],
        "",
        ...commands.map(printable),
      ]);
  }
}

const INSTRUCTIONS: Record<ManualEdit, string> = {
  add: "Add this line above its first command. It leaves git's list of refs on stdin for the rest:",
  replace:
    "Its line for checkpoint is outdated, or comes after something that uses up git's list of refs " +
    "on stdin. Delete that line, and add this one above the first command:",
  wrap:
    "It is not a shell script. Add .local to its name, and put these lines in an executable file " +
    "with the old name:",
  remove: "Remove this line from it:",
};

function pathLines(executable: string | undefined): string[] {
  if (executable === undefined) return [];
  return [
    `It calls ${printable(executable)}, or where that is absent, an installed checkpoint.`,
    "To leave that path out, put the executable on PATH as checkpoint, and install again.",
  ];
}

function linesOf(text: string): string[] {
  return text.trimEnd().replaceAll("\t", "  ").split(/\r?\n/).map(printable);
}
