import type { Program } from "../discovery/types.ts";

export const GO_PROGRAMS: Program[] = [{ command: /\bgo test\b/, env: ["GOFLAGS"] }];
