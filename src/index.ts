export { CheckpointError } from "./support/errors.ts";
