import { parseLeniently } from "../../../support/jsonc.ts";
import { fieldsOf, textOf } from "../../../support/optional-files.ts";
import { splitAtName } from "../outline.ts";
import { declaredIn } from "./declared.ts";
import type { Locked, LockGraph } from "./types.ts";

/** Each package is `"parent/name": ["name@1.0.0", registry, { dependencies }, integrity]`. */
export function readBunLock(text: string): LockGraph {
  const lock = fieldsOf(parseLeniently(text));
  const entries = new Map(Object.entries(fieldsOf(lock.packages)));
  const fieldsAt = (key: string): unknown[] => [entries.get(key)].flat();

  const declaredBy = (parent: string, manifest: unknown) =>
    declaredIn(fieldsOf(manifest), (name, _range, isOptional): Locked[] => {
      const parents = parent.match(/(@[^/]+\/)?[^/]+/g) ?? [];
      for (let depth = parents.length; depth >= 0; depth--) {
        const key = [...parents.slice(0, depth), name].join("/");
        if (!entries.has(key)) continue;
        const [, reference] = splitAtName(textOf(fieldsAt(key)[0]) ?? "");
        return [{ name, key, version: /^\d/.test(reference) ? reference : undefined, isOptional }];
      }
      return [];
    });

  return {
    members: Object.entries(fieldsOf(lock.workspaces)).map(([path, manifest]) => ({
      path,
      ...declaredBy(path === "" ? "" : (textOf(fieldsOf(manifest).name) ?? ""), manifest),
    })),
    dependenciesOf({ key }) {
      const manifest = fieldsAt(key).find((field) => typeof field === "object");
      return declaredBy(key, manifest).production;
    },
    installCommand: ["bun", "install", "--frozen-lockfile"],
  };
}
