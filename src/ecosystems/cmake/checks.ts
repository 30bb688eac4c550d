import { isWindows } from "../../platform/index.ts";
import { maker } from "../discovery/compiled.ts";
import { markedBy } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, SOME_TESTS } from "../discovery/types.ts";

export function discoverCMake(folder: Folder): Discovery {
  if (!folder.has("CMakeLists.txt")) return discovered();
  const isFree = folder.matching(/^build(\/|$)/).length === 0 || folder.has("build/CMakeCache.txt");
  const tree = isFree ? "build" : "cmake-build";
  const generated = [{ pattern: `${tree}/`, isGenerated: markedBy(/CMakeCache\.txt$/) }];
  const check = maker(folder, "cmake", "CMakeLists.txt", generated);
  const built = folder.fromRoot(tree);

  const configure = check("configure", {
    argv: ["cmake", "-S", ".", "-B", tree],
    outputs: [`${built}/CMakeCache.txt`],
  });
  const outputs = [built, `!${built}/Testing`, `!${built}/**/CMakeFiles`];
  const build = check("build", { argv: ["cmake", "--build", tree], outputs }, [configure]);
  if (!/\b(enable_testing\s*\(|include\s*\(\s*CTest\b)/i.test(folder.text("CMakeLists.txt"))) {
    return discovered([configure, build]);
  }
  // Visual Studio builds several configurations, and CTest must be told which.
  const which = isWindows ? ["-C", "Debug"] : [];
  const argv = ["ctest", "--test-dir", tree, "--output-on-failure", ...which];
  const test = check("test", { argv, env: ["GTEST_FILTER"], expect: SOME_TESTS }, [build]);
  return discovered([configure, build, test]);
}
