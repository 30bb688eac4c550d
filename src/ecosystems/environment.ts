import { cEnvironment } from "./c/toolchain.ts";
import type { EcosystemEnvironment } from "./environment-types.ts";
import { goEnvironment } from "./go/toolchain.ts";
import { javaEnvironment } from "./java/toolchain.ts";
import { javascriptEnvironment } from "./javascript/toolchain.ts";
import { pythonEnvironment } from "./python/toolchain.ts";
import { rustEnvironment } from "./rust/toolchain.ts";

/** Apart from the list that `init` uses, since `status` loads this one. */
export const ECOSYSTEMS: readonly EcosystemEnvironment[] = [
  javascriptEnvironment,
  pythonEnvironment,
  rustEnvironment,
  goEnvironment,
  javaEnvironment,
  cEnvironment,
];
