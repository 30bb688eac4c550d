import type { Arrangement, Naming, Situation } from "../naming.ts";

export const JAVASCRIPT_NAMING: Naming[] = [
  {
    command: /(?<![\w.-])vitest(?![\w./-])/,
    settings: /^vite(st)?\.config\.\w+$/,
    arrange: forVitest,
  },
  {
    command: /(?<![\w.-])jest(?![\w./-])|react-scripts test/,
    settings: /^(jest\.config\.\w+|package\.json)$/,
    arrange: forJest,
  },
  {
    command: /(?<![\w.-])_?mocha(?![\w./-])/,
    settings: /^\.mocharc\.\w+$/,
    arrange: ({ text }) =>
      /(\breporter\b|\s-R)\W+(dot|min|progress)\b/.test(text)
        ? { advice: "Mocha takes one reporter, and only spec and list name them." }
        : {},
  },
  // Under a coding agent, bun prints only the failures.
  { command: /\bbun test\b/, arrange: () => ({ setEnv: { AGENT: "0" } }) },
];

function forVitest({ text, takesFlags, report }: Situation): Arrangement {
  if (/(--reporter[= ]|\breporters\W+)verbose/.test(text)) return {};
  // A `--reporter` flag replaces the reporters of the settings, so those have to be repeated.
  const configured = /\breporters\s*:\s*(\[[^\]]*\]|[^,\n}]*)/.exec(text)?.[1] ?? "'default'";
  const isPlainList = /^\[?(["'][\w-]+["'],?)+\]?$/.test(configured.replace(/\s/g, ""));
  if (!takesFlags || !isPlainList) {
    return { advice: 'Add "verbose" to the reporters in its Vitest settings.' };
  }
  const hasFlag = /--reporter[= ]/.test(text);
  const usual = hasFlag ? [] : (configured.match(/[\w-]+/g) ?? []);
  // The report's path is taken from Vitest's root, which these move.
  const hasOwnPaths = /\broot\s*:|--root\b|\s-r\s|outputFile|\bjunit\b/.test(text);
  if (report && !hasOwnPaths) {
    const reporters = [...usual, "junit"].map((name) => `--reporter=${name}`);
    return { flags: [...reporters, `--outputFile.junit=${report}`] };
  }
  // Beside a second reporter with a summary, every test would be counted twice.
  if (hasFlag) return { advice: "Change its --reporter to verbose." };
  const others = usual.filter((name) => !/^(default|dot|basic)$/.test(name));
  return { flags: ["verbose", ...others].map((name) => `--reporter=${name}`) };
}

/** Jest has no JUnit reporter of its own. `--verbose` adds the names to what it prints anyway. */
function forJest({ text, takesFlags }: Situation): Arrangement {
  const isVerbose = /--verbose(?!=false)|\bverbose\W+true/.test(text);
  if (!takesFlags) return isVerbose ? {} : { advice: 'Set "verbose": true in its Jest settings.' };
  // Under a coding agent, Jest otherwise chooses a reporter that ignores --verbose.
  const reporter = /\breporters\b/.test(text) ? [] : ["--reporters=default"];
  return { flags: [...(isVerbose ? [] : ["--verbose"]), ...reporter] };
}
