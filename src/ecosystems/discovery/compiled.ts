import type { Folder } from "./project-files.ts";
import { type Candidate, type Definition, type GeneratedPath, TIMEOUT } from "./types.ts";

type Maker = (name: string, definition: Definition, needs?: Candidate[]) => Candidate;

/** Makes the candidates of one build tool in one folder. */
export function maker(
  folder: Folder,
  tool: string,
  source: string,
  generated: GeneratedPath[],
): Maker {
  return (name, definition, needs = []) => ({
    name,
    tool,
    folder,
    source,
    definition: { ...definition, timeout: TIMEOUT.compiled },
    needs,
    generated,
  });
}

export function lacksTests(folder: Folder, source: RegExp, test: RegExp): boolean {
  return folder.matching(source).length > 0 && folder.matching(test).length === 0;
}

export function untestedWarning({ folder, source }: Candidate, isUntested: boolean): string[] {
  const warning = `${folder.fromRoot(source)}: no tests were found, so none are demanded. Once there are some, add "expect".`;
  return isUntested ? [warning] : [];
}
