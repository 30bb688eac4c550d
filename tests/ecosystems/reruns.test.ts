import { expect, test } from "vitest";
import { rerunCommand } from "../../src/ecosystems/reruns.ts";
import { withTestNames } from "../../src/ecosystems/test-names.ts";
import { folder } from "../test-results/examine.ts";

test.each([
  [
    "npm test",
    "tsc && c8 vitest run --config unit.ts src",
    "a.test.ts",
    "cart > adds (1)",
    "npx vitest run --config unit.ts a.test.ts -t 'cart.+adds \\(1\\)$'",
  ],
  [
    "pnpm test",
    "TZ=UTC jest --verbose",
    "a.test.js",
    "it's",
    "TZ=UTC pnpm exec jest a.test.js -t 'it'\\''s$'",
  ],
  ["npm test", "mocha test/*.js", "", "cart > adds", "npx mocha 'test/*.js' --grep '^cart.+adds$'"],
  [
    "npm test",
    "node --import tsx --test test/*.ts",
    "test/a.ts",
    "adds",
    "node --import tsx --test '--test-name-pattern=^adds$' test/a.ts",
  ],
  ["npm test", "jest", "a.test.js", "--help", "npx jest a.test.js -t '[-]-help$'"],
  ["npm test", "A='b c' ava", "", "adds", "env 'A=b c' npx ava --match=adds"],
  ["npm test", "jest $FILES", "a.test.js", "adds", undefined],
  ["npm test", "mocha unit && mocha e2e", "", "adds", undefined],
  [
    "uv run pytest tests -x",
    "",
    "test_a.py",
    "T > test_x[a > b]",
    "uv run pytest 'test_a.py::T::test_x[a > b]'",
  ],
  [
    "python -m unittest discover",
    "",
    "t/test_a.py",
    "T > test_x",
    "python -m unittest discover -k '*t.test_a.T.test_x'",
  ],
  [
    "go test -v -race ./...",
    "",
    "shop/cart",
    "TestA/b_c",
    "go test -race -run '^TestA$/^b_c$' shop/cart",
  ],
  [
    "cargo test --workspace -- -q",
    "",
    "shop",
    "tests::a",
    "cargo test --workspace -- --exact tests::a",
  ],
  [
    "./mvnw -B test",
    "",
    "shop.ATest",
    "adds(int)[1]",
    "./mvnw -B test '-Dtest=shop.ATest#adds' -Dsurefire.failIfNoSpecifiedTests=false",
  ],
  ["gradle cleanTest test", "", "shop.ATest", "adds two", "gradle test --tests shop.ATest"],
  ["ctest --test-dir build", "", "", "a.b", "ctest --test-dir build -R '^a\\.b$'"],
  [
    "dotnet test",
    "",
    "Shop.Cart",
    "Adds(a: 1)",
    "dotnet test --filter 'FullyQualifiedName~Shop.Cart.Adds'",
  ],
])("rerunning a test of %s (%s)", (command, script, file, name, expected) => {
  const location = folder({ "package.json": JSON.stringify({ scripts: { test: script } }) });
  const rerun = (cwd) =>
    rerunCommand({ test: { name, file } }, { argv: command.split(" "), cwd, location });

  expect(rerun(".")).toBe(expected);
  expect(rerun("my app")).toBe(expected && `(cd 'my app' && ${expected})`);
});

const JUNIT = "--reporter=junit --outputFile.junit=.test-reports/test.xml";

test.each([
  ["npm test", { test: "tsc && vitest run" }, "", `npm test -- --reporter=default ${JUNIT}`],
  [
    "npm test",
    { test: "npm run unit", unit: "vitest --reporter=dot" },
    "",
    `npm test -- -- ${JUNIT}`,
  ],
  ["pnpm test", { test: "vitest run" }, "reporters: ['dot']", `pnpm test --reporter=dot ${JUNIT}`],
  ["npm test", { test: "mocha && vitest run" }, "", "npm test -- --reporter=verbose"],
  ["npm test", { test: "vitest run" }, "root: 'src'", "npm test -- --reporter=verbose"],
  ["npm test", { test: "vitest run" }, "reporters: [new Own()]", "warning"],
  ["npm test", { test: "vitest run && tsc" }, "", "warning"],
  ["npm test", { test: "vitest run | tee log" }, "", "warning"],
  ["yarn test", { test: "jest" }, "", "yarn test --verbose --reporters=default"],
  ["npm test", { test: "mocha" }, "", "npm test"],
  ["npm test", { test: "mocha -R dot" }, "", "warning"],
  ["python -m pytest", {}, "", "python -m pytest --junitxml=.test-reports/test.xml"],
  ["python -m unittest", {}, "", "python -m unittest -v"],
])("naming the tests of %s (%j, %s)", (command, scripts, settings, expected) => {
  const files = { "package.json": JSON.stringify({ scripts }), "vitest.config.ts": settings };
  const { definition, generated, warning } = withTestNames({
    name: "test",
    definition: { argv: command.split(" "), expect: { minTests: 1 } },
    commands: [command, ...Object.values(scripts).flatMap((text) => text.split("&&"))].join("\n"),
    folder: {
      text: (path) => files[path],
      matching: (pattern) => Object.keys(files).filter((path) => pattern.test(path)),
      fromRoot: (path) => `app/${path}`,
    },
  });

  const hasReport = expected.endsWith(".xml");
  expect(warning ? "warning" : definition.argv.join(" ")).toBe(expected);
  expect(definition.expect.junit).toBe(hasReport ? "app/.test-reports/test.xml" : undefined);
  expect(generated).toHaveLength(hasReport ? 1 : 0);
});
