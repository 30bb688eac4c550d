import { join } from "node:path";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { decodeText } from "../support/text.ts";
import { inconsistencies } from "./consistency.ts";
import { JsonDocument } from "./document.ts";
import { explain } from "./explain.ts";
import { normalizeRegistry } from "./normalize.ts";
import { registrySchema } from "./schema.ts";
import { REGISTRY_PATH, type Registry } from "./types.ts";

const MOST_BYTES = 4 * 2 ** 20;
const MOST_TASKS = 5000;

export function loadRegistry(root: string): Registry {
  return parseRegistry(decodeText(readRegistryFile(root)));
}

export function readRegistryFile(root: string): Buffer {
  let cause = "it is missing";
  try {
    const options = { mostBytes: MOST_BYTES, followLink: true };
    const bytes = readIfPresent(join(root, REGISTRY_PATH), options);
    if (bytes) return bytes;
  } catch (error) {
    cause = causeOf(error);
  }
  const message = `Cannot read ${REGISTRY_PATH}: ${cause}. It must be a readable JSON file of at most 4 MiB.`;
  throw new CheckpointError("invalid-registry", message);
}

/** `label` names the text in messages. */
export function parseRegistry(text: string, label = REGISTRY_PATH): Registry {
  const document = new JsonDocument(label, text);
  const order = document.keysAt(["tasks"]);
  if (order.length > MOST_TASKS) {
    const message = `${order.length} tasks are more than the limit of ${MOST_TASKS}. Split the project.`;
    throw document.errorFor({ path: ["tasks"], message });
  }

  // Compiling a schema costs more than it saves on one document.
  const parsed = registrySchema.safeParse(document.valueAt([]), { jitless: true });
  if (!parsed.success) throw document.errorFor(explain(parsed.error.issues, document));

  const registry = normalizeRegistry(parsed.data, order);
  const [mistake] = inconsistencies(parsed.data, registry);
  if (mistake) throw document.errorFor(mistake);
  return registry;
}
