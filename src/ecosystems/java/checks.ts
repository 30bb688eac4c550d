import { posix } from "node:path";
import { findExecutable } from "../../platform/index.ts";
import { lacksTests, maker, untestedWarning } from "../discovery/compiled.ts";
import { markedBy } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import { type Discovery, discovered, type GeneratedPath } from "../discovery/types.ts";

const JVM_SOURCE = /\.(java|kt|scala|groovy)$/;
const JVM_TEST = /(^|\/)src\/\w*[tT]est\/.*\.(java|kt|scala|groovy)$/;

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
