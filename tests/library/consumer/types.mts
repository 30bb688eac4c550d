// Compiled against the packed declarations, and never run.
import {
  CheckpointError,
  type CheckpointProject,
  type ErrorCode,
  openProject,
  type RegistryFile,
  registrySchema,
  renderReport,
  type Status,
} from "checkpoint-runner";

const project: CheckpointProject = openProject(".", { env: process.env });
const { tasks } = await project.run({
  tasks: ["unit"],
  signal: AbortSignal.timeout(1000),
  onEvent: (event) => event.kind === "output" && process.stdout.write(event.chunk),
});

export const status: Status | undefined = tasks[0]?.status;
export const mergeBase: string | undefined = (await project.verify({ base: "main" })).base
  ?.mergeBase;
export const page: string = renderReport(await project.report(), "html");
export const registry: RegistryFile = registrySchema.parse({});
export const codeOf = (error: unknown): ErrorCode | undefined =>
  error instanceof CheckpointError ? error.code : undefined;

// @ts-expect-error: were the result `any`, this would compile.
export const wrong: number = (await project.status()).ok;
// @ts-expect-error: the same for a record, whose type comes from a schema.
export const alsoWrong: string | undefined = tasks[0]?.run?.logOmittedBytes;
// @ts-expect-error: a check runs only as it is registered.
await project.run({ argv: ["true"] });
// @ts-expect-error: the gate never trusts a cache.
await project.verify({ useStatCache: true });
// @ts-expect-error: internal types are not exported.
export type Internal = import("checkpoint-runner").Project;
// @ts-expect-error: nor can their files be reached.
export type Deep = import("checkpoint-runner/dist/types/project/project.js").Project;
