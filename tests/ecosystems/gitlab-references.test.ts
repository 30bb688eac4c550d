import { expect, test } from "vitest";
import { plan, scripts } from "./plan.ts";

const planOf = (yaml) => plan({ ...scripts({ verify: "node --test" }), ".gitlab-ci.yml": yaml });

test("a check is found through references, which are not taken for commands", async () => {
  const { commands, reasons } = await planOf(`
.types: { script: cargo check }
.lint: { script: [!reference [.types, script], cargo clippy] }
test:
  script:
    - !reference [.lint, script]
    - !reference [.absent, script]
`);
  const plain = await planOf("test: { script: [cargo check, cargo clippy] }");

  expect({ commands, reasons }).toEqual({ commands: plain.commands, reasons: plain.reasons });
  expect(JSON.stringify([commands, reasons])).toContain("cargo clippy");
});

test("references that multiply are refused", async () => {
  const script = Array(10).fill("!reference [test, script]").join(", ");

  const { reasons } = await planOf(`test: { script: [${script}] }`);

  expect(reasons.test).toContain("too many jobs, steps and variables");
});
