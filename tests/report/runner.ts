/** The workflow commands that a GitHub Actions runner would obey, by its rules for one stream. */
export function commandsIn(output: string): string[] {
  const obeyed: string[] = [];
  let awaited: string | undefined;
  for (const line of output.split(/\r\n?|\n/).map((text) => text.trimStart())) {
    if (awaited !== undefined) {
      if (line === `::${awaited}::`) awaited = undefined;
    } else if (line.startsWith("::stop-commands::")) {
      awaited = line.slice("::stop-commands::".length);
    } else if (line.startsWith("::") || line.includes("##[")) {
      obeyed.push(line);
    }
  }
  return awaited === undefined ? obeyed : [...obeyed, "(commands stay off)"];
}
