import { posix } from "node:path";
import { findExecutable, isWindows } from "../../platform/index.ts";
import { markedBy } from "./generated-paths.ts";
import { CARGO_ENV, CARGO_TARGET } from "./runners.ts";
import type { Folder } from "./survey.ts";
import {
  type Candidate,
  type Definition,
  type Discovery,
  discovered,
  type GeneratedPath,
  SOME_TESTS,
  TIMEOUT,
} from "./types.ts";

type Maker = (name: string, definition: Definition, needs?: Candidate[]) => Candidate;

const JVM_SOURCE = /\.(java|kt|scala|groovy)$/;
const JVM_TEST = /(^|\/)src\/\w*[tT]est\/.*\.(java|kt|scala|groovy)$/;

export async function discoverCargo(folder: Folder): Promise<Discovery> {
  if (!folder.has("Cargo.toml")) return discovered();
  const check = maker(folder, "cargo", "Cargo.toml", [CARGO_TARGET]);
  const sources = folder.matching(/^(?!target\/).*\.rs$/);
  const hasTest = (file: string): boolean => /#\[[\w:]*test\b/.test(folder.text(file));
  const isUntested = sources.length > 0 && !sources.some(hasTest);

  // The first `cargo test` would write the lockfile, and so change its own inputs. Excluding the
  // file would hide every later update, so it becomes the output of a step of its own.
  const lockfile = folder.fromRoot("Cargo.lock");
  const lacksLockfile = !folder.has("Cargo.lock") && !(await folder.survey.ignores(lockfile));
  const files = [folder.fromRoot("**/Cargo.toml")];
  const fetch = check("fetch", { argv: ["cargo", "fetch"], files, outputs: [lockfile] });
  const before = lacksLockfile ? [{ ...fetch, prepares: true }] : [];

  const isWorkspace = /^\s*\[workspace[\].]/m.test(folder.text("Cargo.toml"));
  const definition = {
    argv: ["cargo", "test", ...(isWorkspace ? ["--workspace"] : [])],
    env: CARGO_ENV,
    expect: isUntested ? undefined : SOME_TESTS,
  };
  const test = check("test", definition, before);
  return discovered([...before, test], untestedWarning(test, isUntested));
}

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

export function discoverMaven(folder: Folder): Discovery {
  if (!folder.has("pom.xml")) return discovered();
  const isGenerated = markedBy(/target\/(maven-status|classes|test-classes|surefire-reports)\//);
  const generated = besideEach(folder, /(^|\/)pom\.xml$/, "target/", isGenerated);
  const isUntested = lacksTests(folder, JVM_SOURCE, JVM_TEST);
  const junit = folder.fromRoot("**/target/surefire-reports/TEST-*.xml");
  const check = maker(folder, "maven", "pom.xml", generated);
  const test = check("test", {
    argv: [...wrapperOr(folder, "mvnw", "mvn"), "-B", "test"],
    env: ["MAVEN_ARGS", "MAVEN_OPTS"],
    expect: isUntested ? undefined : { junit },
  });
  return discovered([test], untestedWarning(test, isUntested));
}

export function discoverGradle(folder: Folder): Discovery {
  const [source] = folder.matching(/^(build|settings)\.gradle(\.kts)?$/);
  if (!source) return discovered();
  const scripts = /(^|\/)(build|settings)\.gradle(\.kts)?$/;
  const isGenerated = markedBy(/build\/(classes|tmp|test-results|intermediates|reports)\//);
  const generated = [
    { pattern: "**/.gradle/" },
    { pattern: ".kotlin/" },
    ...besideEach(folder, scripts, "build/", isGenerated),
    // A module needs no build script of its own.
    ...besideEach(folder, /(^|\/)src\/(main|test)\/.*$/, "build/", isGenerated),
  ];

  // Gradle skips tests that are up to date or cached. Android's `test` has no `cleanTest` to match.
  const isAndroid = folder.matching(/(^|\/)AndroidManifest\.xml$/).length > 0;
  const tasks = isAndroid ? ["test", "--rerun-tasks"] : ["cleanTest", "test", "--no-build-cache"];
  const isUntested = lacksTests(folder, JVM_SOURCE, JVM_TEST);
  const check = maker(folder, "gradle", source, generated);
  const test = check("test", {
    argv: [...wrapperOr(folder, "gradlew", "gradle"), ...tasks],
    env: ["GRADLE_OPTS"],
    expect: isUntested ? undefined : { junit: folder.fromRoot("**/build/test-results/**/*.xml") },
  });
  return discovered([test], untestedWarning(test, isUntested));
}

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

function maker(folder: Folder, tool: string, source: string, generated: GeneratedPath[]): Maker {
  return (name, definition, needs = []) => ({
    name,
    tool,
    folder,
    source,
    definition: { ...definition, timeout: TIMEOUT.compiled },
    needs,
    generated,
  });
}

/** A wrapper often loses its executable bit in an archive or on Windows. */
function wrapperOr(folder: Folder, wrapper: string, program: string): string[] {
  if (!folder.has(wrapper)) return [program];
  const canStart = findExecutable(`./${wrapper}`, folder.location("."), {});
  return canStart ? [`./${wrapper}`] : ["sh", wrapper];
}

/** `name` in each folder where a path ends in a match of `anchor`. */
function besideEach(
  folder: Folder,
  anchor: RegExp,
  name: string,
  isGenerated: GeneratedPath["isGenerated"],
): GeneratedPath[] {
  const homes = new Set(folder.matching(anchor).map((file) => file.replace(anchor, "")));
  const modules = [...homes].filter((home) => !/(^|\/)(src|target|build)(\/|$)/.test(home));
  return modules.map((home) => ({ pattern: posix.join(home, name), isGenerated }));
}

function lacksTests(folder: Folder, source: RegExp, test: RegExp): boolean {
  return folder.matching(source).length > 0 && folder.matching(test).length === 0;
}

function untestedWarning({ folder, source }: Candidate, isUntested: boolean): string[] {
  const warning = `${folder.fromRoot(source)}: no tests were found, so none are demanded. Once there are some, add "expect".`;
  return isUntested ? [warning] : [];
}
