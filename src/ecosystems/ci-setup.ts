/** How a CI job gets one ecosystem's tools and packages. */
export interface CiSetup {
  /** A GitHub action that installs the toolchain, where the runner's own will not do. */
  action?: { uses: string; with?: Record<string, string> };
  /** A container image that has the toolchain. */
  image: string;
  /** Lines of shell, run in the project's folder. */
  install: string[];
  /** What starts a program from the installed packages, and never downloads one. */
  exec?: string;
}

/** One folder of a project. */
export interface SetupFolder {
  has(name: string): boolean;
  text(name: string): string;
  /** From the top of the repository, which is where actions look. */
  pathOf(name: string): string;
}

export function ciSetupsIn(folder: SetupFolder): CiSetup[] {
  return [javascript, python, go, rust, java].flatMap((find) => find(folder) ?? []);
}

function javascript({ has, text, pathOf }: SetupFolder): CiSetup | undefined {
  const versionFile = [".nvmrc", ".node-version"].find(has);
  const version: Record<string, string> = versionFile
    ? { "node-version-file": pathOf(versionFile) }
    : { "node-version": "22" };
  const node = { action: { uses: "actions/setup-node@v6", with: version }, image: "node:22" };
  if (has("pnpm-lock.yaml")) {
    return {
      ...node,
      install: ["corepack enable", "pnpm install --frozen-lockfile"],
      exec: "pnpm exec",
    };
  }
  if (has("yarn.lock")) {
    const flag = text("yarn.lock").includes("__metadata:") ? "--immutable" : "--frozen-lockfile";
    return { ...node, install: ["corepack enable", `yarn install ${flag}`], exec: "yarn run" };
  }
  if (has("bun.lock") || has("bun.lockb")) {
    return {
      ...node,
      install: ["npm install --global bun", "bun install --frozen-lockfile"],
      exec: "bun run",
    };
  }
  const isLocked = has("package-lock.json") || has("npm-shrinkwrap.json");
  // A workspace package has no lockfile of its own, and is installed with its root.
  if (!isLocked && !(has("package.json") && pathOf("package.json") === "package.json"))
    return undefined;
  return {
    ...node,
    install: [isLocked ? "npm ci" : "npm install --no-package-lock"],
    exec: "npx --no --",
  };
}

function python({ has }: SetupFolder): CiSetup | undefined {
  const setup = {
    action: { uses: "actions/setup-python@v6", with: { "python-version": "3.x" } },
    image: "python:3",
  };
  if (has("uv.lock")) return { ...setup, install: ["pip install uv", "uv sync --locked"] };
  if (has("poetry.lock")) return { ...setup, install: ["pip install poetry", "poetry install"] };
  const lists = ["requirements.txt", "requirements-dev.txt"]
    .filter(has)
    .map((name) => `-r ${name}`);
  const packages = [...lists, ...(has("pyproject.toml") || has("setup.py") ? ["-e ."] : [])];
  if (packages.length === 0) return undefined;
  return {
    ...setup,
    install: ["python -m venv .venv", `.venv/bin/pip install ${packages.join(" ")}`],
  };
}

function go({ has, pathOf }: SetupFolder): CiSetup | undefined {
  const file = ["go.work", "go.mod"].find(has);
  if (!file) return undefined;
  const action = { uses: "actions/setup-go@v6", with: { "go-version-file": pathOf(file) } };
  return { action, image: "golang:1", install: [] };
}

function rust({ has }: SetupFolder): CiSetup | undefined {
  return has("Cargo.toml") ? { image: "rust:1", install: [] } : undefined;
}

function java({ has }: SetupFolder): CiSetup | undefined {
  const action = {
    uses: "actions/setup-java@v5",
    with: { distribution: "temurin", "java-version": "21" },
  };
  if (has("pom.xml")) return { action, image: "maven:3-eclipse-temurin-21", install: [] };
  const isGradle = [
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
  ].some(has);
  return isGradle ? { action, image: "gradle:jdk21", install: [] } : undefined;
}
