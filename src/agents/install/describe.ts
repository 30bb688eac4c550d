import { asLines, printable } from "../../render/text.ts";
import { pathInside } from "../../support/paths.ts";
import { HOSTS } from "../hosts.ts";
import type { Installation } from "./types.ts";

export function describeInstallation(installation: Installation, isRemoval: boolean): string {
  const { root, host, path, action, dryRun, commands, text } = installation;
  const file = printable(pathInside(root, path) ?? path);
  const subject = host === "git" ? "the pre-push hook" : "the start and stop hooks";
  const preview = dryRun && text !== null ? [...linesOf(text), ""] : [];

  switch (action) {
    case "installed":
      if (dryRun) return asLines([...preview, `Would install ${subject} in ${file}, as above.`]);
      return asLines([
        `Installed ${subject} in ${file}.`,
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
    case "occupied":
      return asLines([
        `${file} is not ours alone, so it was left as it is.`,
        isRemoval
          ? "Remove this line from it:"
          : "Add this line to it, before anything else that reads git's list of refs from stdin:",
        "",
        ...commands.map(printable),
      ]);
  }
}

function linesOf(text: string): string[] {
  return text.trimEnd().replaceAll("\t", "  ").split(/\r?\n/).map(printable);
}
