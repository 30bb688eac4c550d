import { C } from "./c/checks.ts";
import { CMAKE } from "./cmake/checks.ts";
import type { Ecosystem } from "./discovery/types.ts";
import { DOTNET } from "./dotnet/checks.ts";
import { GO } from "./go/checks.ts";
import { GRADLE, MAVEN } from "./java/checks.ts";
import { JAVASCRIPT } from "./javascript/checks.ts";
import { DENO } from "./javascript/deno.ts";
import { JUST } from "./just/checks.ts";
import { MAKE } from "./make/checks.ts";
import { MESON } from "./meson/checks.ts";
import { PRE_COMMIT } from "./pre-commit/checks.ts";
import { PYTHON } from "./python/checks.ts";
import { RUST } from "./rust/checks.ts";
import { SHELL } from "./shell/checks.ts";
import { TASKFILE } from "./taskfile/checks.ts";

/** What `init` knows. Where two would explain a command or want a name, the earlier one does. */
export const ECOSYSTEMS: Ecosystem[] = [
  SHELL,
  JAVASCRIPT,
  DENO,
  PYTHON,
  RUST,
  GO,
  MAVEN,
  GRADLE,
  DOTNET,
  C,
  CMAKE,
  MESON,
  MAKE,
  JUST,
  TASKFILE,
  PRE_COMMIT,
];
