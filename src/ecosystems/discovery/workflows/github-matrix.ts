import * as z from "zod";
import { listOfValid, scalar, textTable } from "../documents.ts";
import { roomForValuesIn } from "./allowance.ts";
import { CI_VALUE } from "./job.ts";

const MOST_COMBINATIONS = 64;
const MOST_AXES = 32;
const EXPRESSION = /\$\{\{(.{0,2000}?)\}\}/gs;
const COMPARISON = /^([\w.-]+)\s*([=!])=\s*'?([^']*)'?$/;
const TEXT_TEST = /^(contains|startsWith)\(\s*([\w.-]+)\s*,\s*'([^']*)'\s*\)$/;
const OTHER_EVENT = /^github\.event_name\s*==\s*'(schedule|release|workflow_dispatch)'$/;

/** The values of one job of a matrix, by `matrix.os`, `env.NAME` and the like. */
export type Values = Record<string, string>;

const matrixSchema = z.record(z.string(), z.unknown()).catch({});

export function combinationsOf(matrix: unknown): Values[] {
  const { include, exclude: _, ...axes } = matrixSchema.parse(matrix);
  let combinations: Values[] = [{}];
  for (const [axis, items] of Object.entries(axes).slice(0, MOST_AXES)) {
    const choices = [items]
      .flat()
      .slice(0, MOST_COMBINATIONS)
      .map((item) => {
        const value = scalar.safeParse(item).data;
        return value === undefined
          ? under(`matrix.${axis}`, textTable.parse(item))
          : { [`matrix.${axis}`]: value };
      });
    combinations = combinations
      .flatMap((values) => choices.map((choice) => ({ ...values, ...choice })))
      .slice(0, MOST_COMBINATIONS);
  }
  const added = listOfValid(z.record(z.string(), z.unknown()))
    .parse(include)
    .map((item) => ({ ...combinations[0], ...under("matrix", textTable.parse(item)) }));
  return Object.keys(axes).length === 0 && added.length > 0 ? added : [...combinations, ...added];
}

export function under(prefix: string, table: Values): Values {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [`${prefix}.${key}`, value]),
  );
}

/** As on GitHub, a key that this job of the matrix lacks is empty. */
export function filledIn(text: string, values: Values): string {
  const hasRoomFor = roomForValuesIn(text);
  return text.replace(EXPRESSION, (_, expression: string) => {
    const [name = "", fallback = "''"] = partsOf(expression, "||");
    const isMatrixKey = /^matrix\.[\w.-]+$/.test(name);
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined ? !isMatrixKey : !hasRoomFor(value)) return CI_VALUE;
    return (value ?? /^'(.*)'$/.exec(fallback)?.[1] ?? CI_VALUE).replace(EXPRESSION, CI_VALUE);
  });
}

/** Whether an `if` is plainly false for these values. One that we cannot work out is not. */
export function isFalse(condition: string, values: Values): boolean {
  const bare = condition.replace(EXPRESSION, "$1").trim();
  const isTermFalse = (term: string): boolean => {
    const isNegated = term.startsWith("!");
    return truthOf(term.replace(/^!\s*/, ""), values) === isNegated;
  };
  return partsOf(bare, "||").every((either) => partsOf(either, "&&").some(isTermFalse));
}

/** On a push or a pull request. Undefined if that cannot be told. */
function truthOf(term: string, values: Values): boolean | undefined {
  if (/^matrix\.[\w.-]+$/.test(term)) return !["", "false"].includes(values[term] ?? "");
  if (/^(false|failure\(\))$|^[^!]*refs\/tags/.test(term) || OTHER_EVENT.test(term)) return false;
  const [, name = "", operator, wanted = ""] = COMPARISON.exec(term) ?? [];
  const [, method, subject = name, part = ""] = TEXT_TEST.exec(term) ?? [];
  if (!/^matrix\.|^runner\.os$/.test(subject)) return undefined;
  const value = (values[subject] ?? "").toLowerCase();
  if (method === undefined) return (value === wanted.toLowerCase()) === (operator === "=");
  return method === "contains"
    ? value.includes(part.toLowerCase())
    : value.startsWith(part.toLowerCase());
}

function partsOf(expression: string, operator: string): string[] {
  return expression.split(operator).map((part) => part.trim());
}
