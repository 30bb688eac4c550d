import { init } from "../../src/init/init.ts";
import { project } from "../support/project.ts";

const PROGRAMS =
  "npm pnpm yarn bun node python3 uv cargo cargo-clippy cargo-fmt go gofmt mvn gradle sh cmake ctest meson dotnet make cc just task ruff mypy black";

/** What makes a runner name its tests has tests of its own. */
const NAMING_FLAGS = / --junitxml=\.test-reports\S*|(?<=unittest.*) -v$/;

export const scripts = (table, rest) => ({
  "package.json": JSON.stringify({ scripts: table, ...rest }),
});

/** A GitHub workflow with one job. A step that is a text is a `run`. */
export function workflow(steps, job = {}, on = ["push"]) {
  const all = steps.map((step) => (typeof step === "string" ? { run: step } : step));
  const jobs = { main: { "runs-on": "ubuntu-latest", steps: all, ...job } };
  return { ".github/workflows/ci.yml": JSON.stringify({ on, jobs }) };
}

/** What `init` would do, on a machine that has the usual programs and any `programs` in the project. */
export async function plan(files, { programs = [], ...options } = {}) {
  const p = project({ files, ...options });
  for (const name of PROGRAMS.split(" ")) p.write(`../bin/${name}`, "", 0o755);
  for (const path of programs) p.write(path, "", 0o755);
  const report = await init(p.root, { PATH: `${p.home}/bin` }, { dryRun: true });
  return {
    ...report,
    tasks: Object.fromEntries(report.added.map(({ name, definition }) => [name, definition])),
    commands: report.added.map(
      ({ name, definition }) => `${name}: ${definition.argv.join(" ").replace(NAMING_FLAGS, "")}`,
    ),
    reasons: Object.fromEntries(report.skipped.map(({ name, reason }) => [name, reason])),
  };
}
