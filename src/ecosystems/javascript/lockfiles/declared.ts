import { fieldsOf, textOf } from "../../../support/optional-files.ts";
import type { Locked, Member } from "./types.ts";

/** Resolves the dependencies of a package.json, or of a lockfile's entry with the same keys. */
export function declaredIn(
  manifest: Record<string, unknown>,
  resolve: (name: string, range: string, isOptional: boolean) => Locked[],
): Pick<Member, "production" | "development"> {
  const optional = fieldsOf(manifest.optionalDependencies);
  const listed = (key: string, isOptional: boolean): Locked[] =>
    Object.entries(fieldsOf(manifest[key])).flatMap(([name, range]) =>
      resolve(name, textOf(range) ?? "", isOptional || Object.hasOwn(optional, name)),
    );
  return {
    production: [
      ...listed("dependencies", false),
      ...listed("optionalDependencies", true),
      ...listed("peerDependencies", true),
    ],
    development: listed("devDependencies", false),
  };
}
