import { NESTING, type TestId } from "./test-list.ts";

const SCRIPT_PATH = /^\S+\.[cm]?[jt]sx?$/;
const HOOKS = [
  /^"(?:before|after) (?:all|each)" hook/, // Mocha
  /^(?:initializationError|executionError|classMethod)$/, // JUnit and Gradle
  /^(?:setUp|tearDown)(?:Class|Module)$/, // unittest
  /^TestMain$/, // gotestsum
  /^\(unnamed\)$/,
];

export function isScriptPath(text: string): boolean {
  return SCRIPT_PATH.test(text);
}

/**
 * Whether a failure is a file's that did not load, or a hook's. Runners report one as a test that
 * exists only while it fails, so it would look like a failing test that was deleted.
 */
export function isFailureOutsideTests({ name, file }: TestId): boolean {
  if (name === "" || name === file || isScriptPath(name)) return true;
  const title = name.split(NESTING).at(-1) ?? "";
  return HOOKS.some((hook) => hook.test(title));
}
