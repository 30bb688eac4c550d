import {
  commitTime,
  listBlobs,
  type NewBlob,
  readBlobs,
  type StoredBlob,
} from "../git/data-commits.ts";
import { LARGEST_RECORD, type ListedRun, parseRun, runsAmong } from "../store/history.ts";
import { isPass } from "../store/precedence.ts";
import { nameOfFile } from "../support/file-names.ts";
import { remembered } from "../support/memo.ts";
import { MOST_RUN_BYTES, notesFolder, type SharedPlace, splitPath } from "./ref-layout.ts";
import type { ReadableFolder, Source } from "./source.ts";

/** The ref as it was when fetched. */
export interface RefState {
  commit: string | null;
  committedAt: number | undefined;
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
  const committedAt = commit === null ? undefined : await commitTime(ref.cwd, commit);
  return { commit, committedAt, folders };
}

/** The runs in a task's folder, with what each had seen wherever they disagree. */
export async function runsOnRef(
  cwd: string,
  folder: string,
  files: Map<string, StoredBlob | NewBlob>,
): Promise<ListedRun[]> {
  const task = nameOfFile(folder.slice(folder.lastIndexOf("/") + 1));
  const records = new Map<string, Buffer | undefined>();
  const runs = runsAmong([...files.keys()], (name) => {
    const bytes = records.get(name.fileName);
    const read = bytes && parseRun(bytes, task, name);
    return read?.kind === "intact" ? read.record : undefined;
  });

  const disputed = new Set(runs.filter((run) => !isPass(run)).map((run) => run.fingerprint));
  const stored: { fileName: string; id: string }[] = [];
  for (const { fileName, fingerprint } of runs) {
    const blob = files.get(fileName);
    if (!blob || (blob.size ?? Infinity) > LARGEST_RECORD) continue;
    if (!disputed.has(fingerprint) && !disputed.has(null)) continue;
    if ("read" in blob) records.set(fileName, await blob.read());
    else stored.push({ fileName, id: blob.id });
  }
  const contents = await readBlobs(
    cwd,
    stored.map(({ id }) => id),
  );
  for (const [at, { fileName }] of stored.entries()) records.set(fileName, contents[at]);
  return runs.map((run) => ({ ...run, isImported: true }));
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
