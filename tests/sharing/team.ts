import { cpSync, readdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { sealed } from "../../src/store/record.ts";
import { recordFileName } from "../../src/store/run-names.ts";
import { project, sh } from "../support/project.ts";

export const REF = "refs/checkpoint/evidence";

/** A check that exits with `$RESULT`, so that the same files can both pass and fail. */
export const FICKLE = sh('echo "result $RESULT"; exit $((RESULT))');
export const FAILING = { env: { RESULT: "3" } };

/** An author's repository, and the bare remote that it has pushed to. */
export function team(options) {
  const author = project({ files: { "a.txt": "a\n" }, ...options, git: true });
  const remote = author.at(join(author.home, "remote.git"));
  author.git("init", "-q", "--bare", "-b", "main", remote.root);
  author.git("remote", "add", "origin", remote.root);
  author.git("push", "-q", "-u", "origin", "main");

  const clone = (name, ...flags) => {
    const made = author.at(join(author.home, name));
    author.git("clone", "-q", ...flags, `file://${remote.root}`, made.root);
    return made;
  };
  const filesOnRef = () => remote.git("ls-tree", "-r", "--name-only", REF).split("\n");
  /** Changes the ref with plain git, as another release or a careless hand might. */
  const editRef = (change) => {
    const editor = author.at(join(author.home, `editor-${remote.git("rev-parse", REF)}`));
    author.git("init", "-q", editor.root);
    editor.git("fetch", "-q", remote.root, REF);
    editor.git("checkout", "-q", "FETCH_HEAD");
    change(editor);
    editor.commit();
    editor.git("push", "-q", remote.root, `HEAD:${REF}`);
  };
  return { author, remote, clone, filesOnRef, editRef };
}

/** An author's project outside git, and copies of its first files, for evidence that goes by folder. */
export function teamWithoutGit(registry) {
  const files = { "a.txt": "a\n" };
  const author = project({ ...registry, files });
  const clone = (name) => {
    const made = author.at(join(author.home, name));
    made.register(registry);
    made.writeAll(files);
    return made;
  };
  return { author, clone };
}

/** Copies a checkout's evidence as an artifact action does: without its dotfiles. */
export function upload(checkout, folder) {
  const target = checkout.at(join(checkout.home, folder));
  cpSync(checkout.path("evidence"), target.root, {
    recursive: true,
    filter: (path) => !basename(path).startsWith("."),
  });
  return target;
}

/** The paths of the files of a task's latest run, relative to a folder that holds `runs`. */
export function latestRun(place, runs) {
  const name = readdirSync(place.path(runs))
    .filter((file) => file.endsWith(".json"))
    .sort()
    .at(-1);
  const runId = name.split(".")[0];
  const [log, manifest] = ["log", "manifest"].map((kind) => `${runs}/${runId}.${kind}`);
  return { runId, record: `${runs}/${name}`, log, manifest };
}

export const rename = (place, from, to) => renameSync(place.path(from), place.path(to));

/** Rewrites a run as a machine with another clock or platform would have made it. */
export function remake(place, run, changes) {
  const record = sealed({ ...JSON.parse(place.read(run.record)), ...changes });
  place.remove(run.record);
  place.write(run.record.replace(/[^/]*$/, recordFileName(record)), JSON.stringify(record));
  for (const path of [run.log, run.manifest])
    rename(place, path, path.replace(run.runId, record.runId));
}

/** Problems as "task code" lines. */
export function problemsOf({ json }) {
  return json.problems.map(({ task, code }) => `${task} ${code}`);
}
