import { stepsAmong } from "./calls.ts";
import type { Call, Origin, Proposal, Role } from "./types.ts";

/** The first that fits decides, so that `test:lint` is a linter and `lint:format` a formatter. */
const ROLE_WORDS: [Role, RegExp][] = [
  ["format", /^(format|formatting|fmt|prettier)$/],
  ["types", /^(types?|typecheck|typechecks|typings?|typescript|tsc|tsd|mypy|pyright)$/],
  ["lint", /^(lint|linting|eslint|stylelint|style|vet|clippy|staticcheck|flake|ruff)$/],
  ["test", /^(tests?|spec|unit|unittests?|e|integration|cover|coverage|cov)$/],
  ["other", /^(checks?|verify|validate|ci)$/],
];
const BUILD_NAME = /^(build|compile|bundle|all)(?![a-z])/i;
const USUAL_NAME =
  /^(build|lint|tests?|check|vet|types|type-?check|(check|test)[:-](types?|format|fmt|lint)|(format|fmt|prettier|lint|types?)[:-]check)$/;

export function wordsOf(name: string): string[] {
  return name.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u).map((word) => word.toLowerCase());
}

export function roleByName(name: string): Role | undefined {
  if (BUILD_NAME.test(name)) return "build";
  const words = wordsOf(name);
  return ROLE_WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** Undefined if neither its name nor its programs tell. */
export function roleOf(calls: [Call, ...Call[]]): Role | undefined {
  if (calls[0].recipe?.role) return calls[0].recipe.role;
  const named = roleByName(calls[0].recipe?.name ?? "");
  const roles = stepsAmong(calls).map(({ program }) => program?.role);
  // `all: test_a test_b` tests, whatever else it builds.
  const callsTests = calls.some(({ recipe }) => roleByName(recipe?.name ?? "") === "test");
  if (named === "build") return calls[0].recipe?.name === "all" && callsTests ? "test" : named;
  if (roles.includes("test")) return "test";
  if (named && named !== "other") return named;
  const [first] = roles;
  const isUniform = first !== "setup" && roles.every((role) => role === first);
  if (first && isUniform) return first;
  return roles.length > 0 && !roles.includes(undefined) ? "other" : named;
}

/** For a script, a make target or the like, which `program` starts by its name. */
export function recipeProposal(
  program: string[],
  name: string,
  place: { folder: string; source: string },
): Proposal {
  const { folder, source } = place;
  return { name, command: { words: [...program, name], folder }, origin: originOf(name), source };
}

function originOf(name: string): Origin {
  if (USUAL_NAME.test(name)) return "named";
  return roleByName(name) ? "guess" : "none";
}
