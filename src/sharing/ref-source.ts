import { listBlobs, readBlobs, type StoredBlob } from "../git/data-commits.ts";
import { remembered } from "../support/memo.ts";
import { MOST_RUN_BYTES, notesFolder, type SharedPlace, splitPath } from "./ref-layout.ts";
import type { ReadableFolder, Source } from "./source.ts";

/** The ref as it was when fetched. */
export interface RefState {
  commit: string | null;
  /** Of every project: the files in each folder of runs or notes. */
  folders: Map<string, Map<string, StoredBlob>>;
}

export async function fetchRef({ ref }: SharedPlace): Promise<RefState> {
  const commit = await ref.fetch();
  const folders: RefState["folders"] = new Map();
  for (const [path, blob] of commit === null ? [] : await listBlobs(ref.cwd, commit)) {
    const place = splitPath(path);
    if (place) remembered(folders, place.folder, () => new Map()).set(place.name, blob);
  }
  return { commit, folders };
}

export function refSource({ ref, projectFolder }: SharedPlace, { folders }: RefState): Source {
  const prefix = `${projectFolder}/runs/`;
  const ours = [...folders].filter(([folder]) => folder.startsWith(prefix));
  return {
    label: ref.label,
    runs: new Map(
      ours.map(([folder, blobs]) => [folder.slice(prefix.length), folderOnRef(ref.cwd, blobs)]),
    ),
    notes: folderOnRef(ref.cwd, folders.get(notesFolder(projectFolder)) ?? new Map()),
    mostRunBytes: MOST_RUN_BYTES,
  };
}

function folderOnRef(cwd: string, blobs: Map<string, StoredBlob>): ReadableFolder {
  return {
    sizes: new Map([...blobs].map(([name, { size }]) => [name, size])),
    async read(names) {
      const ids = names.map((name) => blobs.get(name)?.id ?? "");
      const contents = await readBlobs(cwd, ids);
      return new Map(names.map((name, at) => [name, contents[at] ?? { cause: "it is missing" }]));
    },
  };
}
