import { expect, test } from "vitest";
import { parseGuide, withGuideEnabled } from "../../src/guides/front-matter.ts";
import { guideTemplate, isWrittenIn } from "../../src/guides/template.ts";
import { damaged, fuzz } from "./fuzz.ts";

const FRONT_MATTERS = [
  "---\nenabled: true\ntags: [a, {b: c}]\nk0: v\n---\n# Guide\n",
  "---\r\n# Why\r\ntask: t\r\nenabled: 'false' # for now\r\n...\r\nText\r\n",
  "---\n{ task: t, version: 2 }\n---\n",
  "---\n  id: &a x\n  task: *a\n  notes: |\n    enabled: no\n---\n",
  "---\n---\n",
  "# No front matter\n",
];

test("a guide is read or refused, and its switch moves nothing else", async () => {
  const read = async (text) => {
    const before = await parseGuide(text);
    if (before.kind !== "valid") return;
    const enabled = !before.frontMatter.enabled;
    const after = await parseGuide(await withGuideEnabled(text, enabled));
    expect(after).toEqual({ ...before, frontMatter: { ...before.frontMatter, enabled } });
  };
  const words = ["---\n", "- ", "&a ", "*a", "enabled: ", "? ", "!!str ", "  ", "|\n"];
  await fuzz("front matter", damaged(FRONT_MATTERS, words), read, { runs: 200 });
});

test("a guide's text", async () => {
  const template = guideTemplate({ name: "t", env: ["A", "B"], setEnv: {}, needs: ["b"] }, "id");
  const words = [" Variables: ", "`a`, ", "`", "- ", "\n- ", " and "];
  await fuzz("guides", damaged([template], words), (text) => isWrittenIn(text, "t"));
});
