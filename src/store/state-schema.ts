import * as z from "zod";
import { stateEntrySchema } from "./record.ts";
import { STATE_VERSION } from "./state.ts";

/** The shape of `state.json`, for other programs. Our own reader also says what kind of damage it met. */
export const stateSchema = z.looseObject({
  version: z.literal(STATE_VERSION),
  tasks: z.record(z.string(), stateEntrySchema),
});

export type StateDocument = z.infer<typeof stateSchema>;
