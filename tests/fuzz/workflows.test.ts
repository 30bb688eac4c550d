import { test } from "vitest";
import { ProjectFiles } from "../../src/ecosystems/discovery/project-files.ts";
import { readCi } from "../../src/ecosystems/discovery/workflows/index.ts";
import { project } from "../support/project.ts";
import { damaged, fuzz } from "./fuzz.ts";

// Damage to a whole file mostly ends in the YAML parser. These inputs get past it.

const GITHUB = ".github/workflows/ci.yml";
const GITLAB = ".gitlab-ci.yml";
const expression = (text) => `\${{ ${text} }}`;

const github = ({ step = {}, ...job }) => {
  const matrix = { os: ["ubuntu-latest", "windows-latest"], task: ["lint"] };
  const steps = [{ run: `npm run ${expression("matrix.task")} ${expression("env.A")}`, ...step }];
  const test = { "runs-on": expression("matrix.os"), strategy: { matrix }, steps, ...job };
  return [GITHUB, { on: "push", jobs: { test } }];
};

/** A sample of each field, and a workflow that has it. */
const FIELDS = new Map([
  [
    `matrix.os == 'linux' && !contains(matrix.task, 'x') || ${expression("github.ref")}`,
    (text) => github({ step: { if: text } }),
  ],
  [
    `cd a\nexport A=1\nif true; then pytest ${expression("matrix.x || '-q'")}; fi\ncat <<E\nE\n`,
    (text) => github({ step: { run: text } }),
  ],
  [`--flag ${expression("secrets.A")}`, (text) => github({ env: { A: text } })],
  ["test -- --run", (text) => github({ strategy: { matrix: { include: [{ task: text }] } } })],
  ["$GITHUB_WORKSPACE/a/b", (text) => github({ step: { "working-directory": text } })],
  ["./.github/actions/check", (text) => github({ steps: [{ uses: text }] })],
  ["unit tests (release)", (text) => github({ name: text })],
  ['["lint", "npm test"]', (text) => github({ uses: "a/b@v1", with: { scripts: text } })],
  ["cd a && make -j2 check | tee log", (text) => [GITLAB, { test: { script: [text] } }]],
  ["/ci/jobs.yml", (text) => [GITLAB, { include: [{ local: text }] }]],
]);

/** Each line can be repeated, with `k0` and `k1` numbered. */
const SHAPES = new Map([
  [
    `on: push
env:
  k0: a
jobs:
  k0: { steps: [{ run: npm test }] }
  test:
    strategy:
      matrix:
        k0: [a, b]
        include:
          - { task: k0 }
    steps:
      - run: npm run k0 ${expression("matrix.task")}
      - uses: ./.github/actions/check
`,
    GITHUB,
  ],
  [
    `include:
  - local: ${GITLAB}
variables:
  k0: a
k0: { extends: k1, script: [npm run k0] }
test:
  extends: n0
  script:
    - npm run k0
`,
    GITLAB,
  ],
]);

function reader() {
  const action = "runs: { steps: [{ run: npm run lint }, { run: npm test }] }";
  const p = project({ files: { ".github/actions/check/action.yml": action } });
  return async (path, text) => {
    p.write(path, text);
    try {
      readCi(await ProjectFiles.of(p.root));
    } finally {
      p.remove(path);
    }
  };
}

test("the fields of a workflow", async () => {
  const read = reader();
  const words = ["${{", "}}", expression("env.A"), " || ", " && ", "!", "../", "cd a\n", "<<E\n"];
  const readField = (text, sample) => {
    const [path, workflow] = FIELDS.get(sample)(text);
    return read(path, JSON.stringify(workflow));
  };
  await fuzz("workflow fields", damaged([...FIELDS.keys()], words), readField, { runs: 60 });
});

test("the shape of a workflow", async () => {
  const read = reader();
  const inputs = damaged([...SHAPES.keys()], [], ["number-line"]);
  await fuzz("workflow shapes", inputs, (text, sample) => read(SHAPES.get(sample), text), {
    runs: 20,
  });
});
