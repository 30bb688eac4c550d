import { readlinkSync } from "node:fs";
import { isAbsolute, join, resolve, sep } from "node:path";
import { ProgramKilled } from "../platform/program.ts";
import { remembered } from "../support/memo.ts";
import {
  type DiskPath,
  pathInside,
  type RootPath,
  realLocation,
  spellsOutside,
} from "../support/paths.ts";
import { decodeName, systemPath } from "../support/raw-names.ts";
import type { FileTree, TreeNode } from "./tree.ts";

const MOST_LINKS = 40;
/** A folder may hold thousands of links, and each is looked up by its name. */
const INDEXES = new WeakMap<readonly TreeNode[], Map<string, TreeNode>>();

export type Destination =
  | { kind: "found"; node: TreeNode }
  /** `dangles` if the path itself is a link, and only its target is absent. */
  | { kind: "missing"; dangles: boolean }
  | { kind: "outside"; location: DiskPath }
  | { kind: "unreadable"; node: TreeNode; error: unknown };

export type Resolution = Destination & { links: TreeNode[] };

/** Follows a root-relative path through the tree as the system would, and lists the links met. */
export async function resolvePath(
  tree: FileTree,
  root: DiskPath,
  path: RootPath,
): Promise<Resolution> {
  const links: TreeNode[] = [];
  if (spellsOutside(path)) return { kind: "outside", location: resolve(root, path), links };
  let remaining = namesOf(path);
  let trail: TreeNode[] = [];
  let dangles = false;

  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    let current = trail.at(-1) ?? tree.top;
    let detour: string | undefined;
    try {
      if (name !== "..") {
        const child = await childNamed(tree, current, name);
        if (!child || links.length > MOST_LINKS) return { kind: "missing", dangles, links };
        current = child;
        if (child.kind !== "link") {
          trail.push(child);
          continue;
        }
        links.push(child);
        dangles ||= remaining.length === 0;
        const target = linkText(child);
        if (isAbsolute(target)) detour = target;
        else remaining = [...namesOf(target), ...remaining];
      } else if (!trail.pop()) {
        detour = join(root, "..");
      }
    } catch (error) {
      if (error instanceof ProgramKilled) throw error;
      return { kind: "unreadable", node: current, error, links };
    }
    if (detour === undefined) continue;

    // A link may leave the root and come back in.
    const location = realLocation([detour, ...remaining].join(sep));
    const inside = pathInside(root, location);
    if (inside === undefined) return { kind: "outside", location, links };
    [trail, remaining] = [[], namesOf(inside)];
  }
  return { kind: "found", node: trail.at(-1) ?? tree.top, links };
}

export function linkText(link: { location: DiskPath }): string {
  const text = decodeName(readlinkSync(systemPath(link.location), "buffer"));
  return text.split(sep).join("/");
}

async function childNamed(
  tree: FileTree,
  folder: TreeNode,
  name: string,
): Promise<TreeNode | undefined> {
  if (folder.kind !== "folder") return undefined;
  const children = await tree.children(folder);
  const byName = remembered(
    INDEXES,
    children,
    () => new Map(children.map((one) => [one.name, one])),
  );
  return byName.get(name) ?? byName.get(name.normalize());
}

function namesOf(path: RootPath): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}
