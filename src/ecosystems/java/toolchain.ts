import { join } from "node:path";
import { textAt } from "../../support/optional-files.ts";
import type { EcosystemEnvironment } from "../environment-types.ts";

export const javaEnvironment: EcosystemEnvironment = {
  name: "Java",
  programs: /^(java|javac|mvnw?|gradlew?|ant|sbt)$/,
  projectFiles: ["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"],
  variables: ["JAVA_HOME"],
  lockfiles: ["gradle.lockfile"],

  toolchain: ({ env: { JAVA_HOME } }) => [
    JAVA_HOME
      ? { command: join(JAVA_HOME, "bin", "java"), chosenBy: "$JAVA_HOME" }
      : { command: "java" },
  ],

  versionOf(location) {
    if (!/[\\/]javac?(\.exe)?$/.test(location)) return undefined;
    const release = textAt(join(location, "../../release"));
    return { version: /^JAVA_VERSION="(.*)"/m.exec(release ?? "")?.[1], release };
  },
};
