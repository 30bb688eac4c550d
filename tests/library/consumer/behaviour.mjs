// Uses the packed library as another program would, on the project whose root it is given.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "checkpoint-runner";

const { CheckpointError, openProject, registrySchema, renderReport, stateSchema } = library;
const root = process.argv[2];
const json = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));
const hasCode = (code) => (error) => error instanceof CheckpointError && error.code === code;
const handlers = () => ["SIGINT", "SIGTERM", "SIGHUP"].flatMap((name) => process.listeners(name));

assert.deepEqual(Object.keys(library), [
  "CheckpointError",
  "openProject",
  "registrySchema",
  "renderReport",
  "runRecordSchema",
  "stateSchema",
  "taskSchema",
]);
await assert.rejects(import("checkpoint-runner/dist/cli.cjs"), /not defined by "exports"/);

const project = openProject(join(root, "src"), { env: { ...process.env, GREETING: "hello" } });
assert.equal(project.root, root);
assert.equal((await project.status()).ok, false);

const events = [];
const ran = await project.run({ onEvent: (event) => events.push(event) });
const [started, output, finished] = events.filter(({ kind }) => kind !== "hashing");
assert.deepEqual([ran.ok, started.kind, finished.run.status], [true, "started", "passed"]);
assert.equal(Buffer.from(output.chunk).toString(), "hello\n");
assert.equal((await project.verify({ base: "main", strict: true })).ok, true);
assert.match(renderReport(await project.report()), /VERIFIED/);
registrySchema.parse(json("checks/registry.json"));
library.runRecordSchema.parse(stateSchema.parse(json("state.json")).tasks.unit);

// A failing check is an answer, not an error.
writeFileSync(join(root, "a.txt"), "bad\n");
assert.equal((await project.run()).tasks[0].status, "failed");
assert.equal((await project.verify()).ok, false);
assert.equal((await project.verify({ rev: "HEAD" })).ok, true);

const stop = new AbortController();
const stopAtOutput = ({ kind }) => kind === "output" && stop.abort();
const stopped = await project.run({ tasks: ["slow"], signal: stop.signal, onEvent: stopAtOutput });
assert.deepEqual([stopped.ok, stopped.tasks[0].reasons[0].code], [false, "interrupted"]);
await assert.rejects(project.verify({ signal: stop.signal }), { name: "AbortError" });

for (const failsAt of ["started", "output"]) {
  const onEvent = ({ kind }) => assert.notEqual(kind, failsAt, "the listener's own error");
  await assert.rejects(project.run({ tasks: ["slow"], onEvent }), /the listener's own error/);
}

assert.throws(() => openProject(join(root, "..")), hasCode("no-registry"));
assert.throws(() => renderReport({}, "pdf"), hasCode("usage"));
assert.throws(() => openProject(7), hasCode("usage"));
await assert.rejects(project.run({ tasks: ["nope"] }), hasCode("unknown-task"));
for (const options of [
  { task: "unit" },
  { tasks: "unit" },
  { jobs: 0 },
  { argv: ["id"] },
  "unit",
]) {
  await assert.rejects(project.run(options), hasCode("usage"));
}
for (const options of [{ useStatCache: true }, { rev: "HEAD", staged: true }]) {
  await assert.rejects(project.verify(options), hasCode("usage"));
}

assert.deepEqual(handlers(), []);
