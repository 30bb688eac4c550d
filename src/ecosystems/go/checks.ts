import { lacksTests, maker, untestedWarning } from "../discovery/compiled.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, SOME_TESTS } from "../discovery/types.ts";

export function discoverGo(folder: Folder): Discovery {
  const source = ["go.work", "go.mod"].find((name) => folder.has(name));
  if (!source) return discovered();
  const check = maker(folder, "go", source, []);
  // `./...` stops at the border of a module, so a workspace's modules are named one by one.
  const modules = [...folder.text("go.work").matchAll(/^\s*(?:use\s+)?(\.(?:\/\S*)?)(?=\s|$)/gm)];
  const packages = modules.map(([, path = ""]) => `${path.replace(/\/$/, "")}/...`);
  if (packages.length === 0) packages.push("./...");

  const isUntested = lacksTests(folder, /\.go$/, /_test\.go$/);
  const test = check("test", {
    // Only -v names each test, and -count=1 keeps Go from replaying a cached result.
    argv: ["go", "test", "-v", "-count=1", ...packages],
    env: ["GOFLAGS"],
    expect: isUntested ? undefined : SOME_TESTS,
  });
  const vet = check("vet", { argv: ["go", "vet", ...packages], env: ["GOFLAGS"] });
  return discovered([vet, test], untestedWarning(test, isUntested));
}
