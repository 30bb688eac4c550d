import { folderAt } from "../shell/parse.ts";
import type { Folder } from "./project-files.ts";
import type { Recipe } from "./types.ts";

/**
 * `mvn -f java/pom.xml test` stands for `mvn test` in `java`, and must not be registered beside it.
 * The value of `flag` is a folder, or the `manifest` in one.
 */
export function inOtherFolder(
  words: string[],
  folder: Folder,
  { flag, manifest }: { flag: RegExp; manifest: string },
): Recipe | undefined {
  const at = words.findIndex((word) => flag.test(word.replace(/=.*/s, "")));
  if (at < 0) return undefined;
  const attached = /=(.*)/s.exec(words[at] ?? "")?.[1];
  const path = attached ?? words[at + 1] ?? "";
  const inner = path.endsWith(manifest) ? path.slice(0, -manifest.length) : path;
  const home = folder.tree.folder(folderAt(folder.path, inner));
  const rest = words.toSpliced(at, attached === undefined ? 2 : 1);
  const isPlain = !rest.some((word) => word.includes("$"));
  return home !== folder && home.has(manifest) && isPlain
    ? { commands: [{ words: rest, folder: home.path }], isWrapper: true }
    : undefined;
}
