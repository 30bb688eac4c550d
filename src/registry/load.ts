import { join } from "node:path";
import { CheckpointError, causeOf } from "../support/errors.ts";
import { readIfPresent } from "../support/files.ts";
import { decodeText } from "../support/text.ts";
import { inconsistencies } from "./consistency.ts";
import { errorAfter, JsonDocument } from "./document.ts";
import { firstUndecodable } from "./encoding.ts";
import { explain } from "./explain.ts";
import { registrySchema } from "./keys.ts";
import { normalizeRegistry } from "./normalize.ts";
import { REGISTRY_PATH, type Registry } from "./types.ts";

export const LARGEST_REGISTRY = 4 * 2 ** 20;
const MOST_TASKS = 5000;

export function loadRegistry(root: string): Registry {
  return parseRegistry(decodeRegistry(readRegistryFile(root)));
}

export function decodeRegistry(bytes: Uint8Array, label = REGISTRY_PATH): string {
  const text = decodeText(bytes);
  const offset = text.includes("\0") ? text.indexOf("\0") : firstUndecodable(bytes);
  if (offset === undefined) return text;
  const message = "these bytes are not UTF-8 or UTF-16 text. Save the file as UTF-8.";
  throw errorAfter(label, text.slice(0, offset), message);
}

export function readRegistryFile(root: string): Buffer {
  let cause = "it is missing";
  try {
    const options = { mostBytes: LARGEST_REGISTRY, followLink: true };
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
