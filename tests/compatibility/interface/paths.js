// An interface is kept as a list of plain strings, so that "only additions" means "no string is lost".

/** Programs branch on these, so their values count as well as their types. */
const KEYS_WITH_FIXED_VALUES = /(^|\.)(ok|version|status|code|effect|selection|decision)$/;

/** Every key path of a JSON document with its type, such as `tasks[].name: string`. */
export function jsonPaths(document) {
  const found = new Set();
  function visit(value, path) {
    if (Array.isArray(value)) {
      found.add(`${path}: array`);
      for (const item of value) visit(item, `${path}[]`);
    } else if (value !== null && typeof value === "object") {
      if (path) found.add(`${path}: object`);
      for (const [key, item] of Object.entries(value)) visit(item, path ? `${path}.${key}` : key);
    } else {
      // A format's version is a number. A program's is text, and differs between machines.
      const isProgramVersion = path.endsWith("version") && typeof value === "string";
      const isFixed = value === null || (KEYS_WITH_FIXED_VALUES.test(path) && !isProgramVersion);
      found.add(`${path}: ${isFixed ? JSON.stringify(value) : typeof value}`);
    }
  }
  visit(document, "");
  return [...found].sort();
}

/** Every key path that a JSON Schema accepts with its types, such as `tasks.*.argv[]: string`. */
export function schemaPaths(root) {
  const found = new Set();
  function visit(schema, path) {
    if (typeof schema !== "object") return;
    const below = (key) => (path ? `${path}.${key}` : key);
    for (const type of [schema.type ?? []].flat()) if (path) found.add(`${path}: ${type}`);
    for (const choice of schema.anyOf ?? schema.oneOf ?? []) visit(choice, path);
    for (const [key, item] of Object.entries(schema.properties ?? {})) visit(item, below(key));
    visit(schema.additionalProperties, below("*"));
    visit(schema.items, `${path}[]`);
  }
  visit(root, "");
  return [...found].sort();
}
