// The JSON Schemas, made from the zod schemas that the command itself validates with.

import * as z from "zod";
import {
  expectSchema,
  rebuildSchema,
  registrySchema,
  removedSchema,
  taskSchema,
} from "../src/registry/keys.ts";
import { runRecordSchema, stateEntrySchema } from "../src/store/record.ts";
import { STATE_VERSION } from "../src/store/state.ts";
import { EXPECT, REBUILD, RECORD, REGISTRY, STATE, TASK } from "./schema-descriptions.js";

// A state file is read if it has an entry's fields, though a run writes those of a whole record.
const recordSchema = runRecordSchema.partial().extend(stateEntrySchema.shape);
const stateSchema = z.looseObject({
  version: z.literal(STATE_VERSION),
  tasks: z.record(z.string(), recordSchema),
});

const DESCRIPTIONS = new Map([
  [registrySchema, REGISTRY],
  [taskSchema, TASK],
  [removedSchema, TASK],
  [expectSchema, EXPECT],
  [rebuildSchema, REBUILD],
  [stateSchema, STATE],
  [recordSchema, RECORD],
]);

function describe({ zodSchema, jsonSchema }) {
  const descriptions = DESCRIPTIONS.get(zodSchema);
  if (!descriptions) return;
  for (const [key, property] of Object.entries(jsonSchema.properties)) {
    if (!descriptions[key]) throw new Error(`Describe "${key}" in scripts/schema-descriptions.js.`);
    jsonSchema.properties[key] = { description: descriptions[key], ...property };
  }
}

function schemaText(schema, header) {
  // Draft 7 is the newest that editors support in full.
  const options = { io: "input", target: "draft-7", override: describe };
  const { $schema, ...body } = z.toJSONSchema(schema, options);
  return `${JSON.stringify({ $schema, ...header, ...body }, null, 2)}\n`;
}

/** The contents of schema/, by file name. */
export const SCHEMAS = {
  "registry.schema.json": schemaText(registrySchema, {
    title: "checks/registry.json",
    description: "The checks that checkpoint runs, and what their passes rest on.",
    allowComments: true,
    allowTrailingCommas: true,
  }),
  "state.schema.json": schemaText(stateSchema, {
    title: "state.json",
    description: "The latest run of each task, as checkpoint recorded it.",
  }),
};
