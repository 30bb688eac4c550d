import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { renderReport } from "../../src/render/report/index.ts";
import { temporaryFolder } from "../support/project.ts";
import { CHROMIUM, openTab } from "./browser.ts";
import { HOSTILE, sampleReport } from "./sample.ts";

/** Runs in the page: its brightness, its faintest text by WCAG's measure, and any sideways scroll. */
function measure() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((value) => {
      const share = value / 255;
      return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const backdrop = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? backdrop(element.parentElement) : luminance(colour);
  };
  const contrasts = [...document.querySelectorAll("body :not(svg, svg *)")]
    .filter(({ childNodes }) => [...childNodes].some((node) => node.nodeValue?.trim()))
    .map((element) => {
      const pair = [luminance(getComputedStyle(element).color), backdrop(element)];
      return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    });
  const { scrollWidth, clientWidth } = document.documentElement;
  return {
    isDark: backdrop(document.body) < 0.5,
    contrast: Math.min(...contrasts),
    overflow: scrollWidth - clientWidth,
  };
}

test("the page works in a browser", async ({ skip }) => {
  if (!CHROMIUM) skip("Chromium is not on PATH");
  const file = join(temporaryFolder(), "report.html");
  writeFileSync(file, renderReport(sampleReport(HOSTILE), "html"));
  const url = pathToFileURL(file).href;
  const tab = await openTab();
  await tab.visit(url);

  // It stands alone, and outside text is text.
  expect(tab.requests).toEqual([url]);
  const page = await tab.evaluate(() => ({
    intruders: document.querySelectorAll("script, img, evil, [src], [onerror], link").length,
    log: document.querySelector('[aria-label="Log of is_failed"]').textContent,
    bars: [...document.querySelector(".chart").querySelectorAll("rect")].map((bar) =>
      bar.getAttribute("height"),
    ),
  }));
  expect(page.intruders).toBe(0);
  expect(page.log).toContain("</pre></code></details></summary><script>EVIL</script>");
  expect(page.bars).toEqual(["7", "13", "2", "26"]);

  // A screen reader gets the verdict, an outline and the charts' meaning.
  const { nodes } = await tab.send("Accessibility.getFullAXTree");
  const namesOf = (role) =>
    nodes.filter((node) => !node.ignored && node.role.value === role).map(({ name }) => name.value);
  expect(namesOf("heading")).toEqual(
    expect.arrayContaining(["NOT VERIFIED", "Not verified 4 checks", "Findings", "Diff"]),
  );
  expect(namesOf("image")).toHaveLength(5);
  expect(namesOf("image")).toContain("2 of 4 runs passed, in 400ms to 1.6s");

  // A keyboard unfolds a check.
  const isLogShown = () =>
    tab.evaluate(() => document.querySelector(".outdated .fold").checkVisibility());
  expect(await isLogShown()).toBe(false);
  await tab.evaluate(() => document.querySelector(".outdated summary").focus());
  await tab.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", text: "\r" });
  expect(await isLogShown()).toBe(true);

  await tab.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
  for (const scheme of ["light", "dark"]) {
    for (const width of [320, 1280]) {
      const features = [{ name: "prefers-color-scheme", value: scheme }];
      const screen = { width, height: 800, deviceScaleFactor: 1, mobile: false };
      await tab.send("Emulation.setEmulatedMedia", { features });
      await tab.send("Emulation.setDeviceMetricsOverride", screen);
      const { contrast, ...layout } = await tab.evaluate(measure);
      expect(layout, `${scheme} at ${width}`).toEqual({ isDark: scheme === "dark", overflow: 0 });
      expect(contrast, scheme).toBeGreaterThanOrEqual(4.5);
    }
  }
});
