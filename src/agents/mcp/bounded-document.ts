/** In characters of JSON. Claude Code refuses a result of over 25,000 tokens, and hashes are dense. */
const MOST_CHARACTERS = 32_000;
const MOST_OMISSIONS = 20;
const MOST_DEPTH = 12;
/** An object with more keys than this is a table, such as hashes by path, and may lose some. */
const MOST_FIELDS = 60;

interface Limits {
  text: number;
  items: number;
  /** Tasks are what a caller looks for, so they are cut last. */
  tasks: number;
  keepsRuns: boolean;
}

const ALL = Number.POSITIVE_INFINITY;

/** Tried in turn until the document fits. */
const LIMITS: Limits[] = [
  { text: 24_000, items: 500, tasks: ALL, keepsRuns: true },
  { text: 12_000, items: 200, tasks: ALL, keepsRuns: true },
  { text: 4000, items: 50, tasks: ALL, keepsRuns: true },
  { text: 1000, items: 10, tasks: ALL, keepsRuns: true },
  { text: 1000, items: 10, tasks: ALL, keepsRuns: false },
  { text: 400, items: 5, tasks: 40, keepsRuns: false },
  { text: 200, items: 3, tasks: 10, keepsRuns: false },
  { text: 100, items: 1, tasks: 3, keepsRuns: false },
];

/** Texts that have a field of their own to say that they are not whole. */
const TRUNCATION_FLAGS = new Map([
  ["text", "truncated"],
  ["diff", "diffTruncated"],
]);

/** What was cut at one place of a document. `[]` in `field` stands for any item of a list. */
interface Omission {
  field: string;
  count: number;
  unit: "characters" | "items" | "records";
}

type Fields = Record<string, unknown>;

/**
 * The document with its long texts and lists cut, and `omitted` saying what went. `lead` comes
 * first and stays whole, since a host that truncates further keeps the beginning.
 */
export function boundedDocument(lead: Fields, document: object): Fields {
  let result: Fields = { ...lead, ...document };
  for (const limits of LIMITS) {
    if (JSON.stringify(result).length <= MOST_CHARACTERS) break;
    const cutter = new Cutter(limits);
    const cut = cutter.fields({ ...document }, "", 0);
    const omitted = cutter.omissions();
    for (const [field, flag] of TRUNCATION_FLAGS) {
      if (flag in cut && omitted.some((it) => it.field === field)) cut[flag] = true;
    }
    result = { ...lead, omitted, ...cut };
  }
  return result;
}

class Cutter {
  readonly #limits: Limits;
  readonly #omissions = new Map<string, Omission>();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  omissions(): Omission[] {
    return [...this.#omissions.values()].slice(0, MOST_OMISSIONS);
  }

  fields(object: Fields, field: string, depth: number): Fields {
    const all = Object.entries(object);
    const kept = all.length > MOST_FIELDS ? this.#first(all, this.#limits.items, field) : all;
    const prefix = field === "" ? "" : `${field}.`;
    return Object.fromEntries(
      kept.map(([key, value]) => [key, this.#value(value, prefix + key, depth + 1)]),
    );
  }

  #value(value: unknown, field: string, depth: number): unknown {
    if (typeof value === "string") return this.#text(value, field);
    if (typeof value !== "object" || value === null) return value;
    if (depth > MOST_DEPTH || (field === "tasks[].run" && !this.#limits.keepsRuns)) {
      this.#omit(field, 1, "records");
      return null;
    }
    if (!Array.isArray(value)) return this.fields({ ...value }, field, depth);
    const items =
      field === "tasks" ? this.#tasks(value) : this.#first(value, this.#limits.items, field);
    return items.map((item) => this.#value(item, `${field}[]`, depth + 1));
  }

  /** A log keeps its end, where the failure is. */
  #text(text: string, field: string): string {
    const most = this.#limits.text;
    if (text.length <= most) return text;
    this.#omit(field, text.length - most, "characters");
    const isLog = field === "text" || field.endsWith("log.text");
    return (isLog ? `…${text.slice(-most)}` : `${text.slice(0, most)}…`).toWellFormed();
  }

  /** Those that have passed go first. */
  #tasks(tasks: unknown[]): unknown[] {
    const hasPassed = (task: unknown): number => Number(Object(task).status === "passed");
    const byNeed = tasks.toSorted((a, b) => hasPassed(a) - hasPassed(b));
    const kept = new Set(this.#first(byNeed, this.#limits.tasks, "tasks"));
    return tasks.filter((task) => kept.has(task));
  }

  #first<T>(items: T[], most: number, field: string): T[] {
    if (items.length > most) this.#omit(field, items.length - most, "items");
    return items.slice(0, most);
  }

  #omit(field: string, count: number, unit: Omission["unit"]): void {
    const earlier = this.#omissions.get(field)?.count ?? 0;
    this.#omissions.set(field, { field, count: earlier + count, unit });
  }
}
