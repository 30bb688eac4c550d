export { findExecutable, searchPath } from "./executable.ts";
export { flushFolder } from "./flush-folder.ts";
export { groupIsRunning, signalGroup } from "./process-group.ts";
export { terminateTree } from "./process-tree.ts";
export { type PidScope, type ProcessState, pidScope, processState } from "./processes.ts";
export { renameWithRetries, retryWhileBusy } from "./retry.ts";
export { isWindows } from "./system.ts";
export { inThisSystemsLayout } from "./virtual-environment.ts";
