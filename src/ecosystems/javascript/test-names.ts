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

// Beside a second reporter with a summary, every test would be counted twice.
const VERBOSE_IN_FLAG = "Change its --reporter to verbose.";
const VERBOSE_IN_SETTINGS =
  'Put "verbose" in the reporters of its Vitest settings, in place of "default" or "dot".';

function forVitest({ text, takesFlags, report }: Situation): Arrangement {
  // A `--reporter` flag replaces the reporters of the settings, so those have to be repeated.
  const hasFlag = /--reporter[= ]/.test(text);
  const verbose = hasFlag ? /--reporter[= ]verbose/ : /\breporters\b.{0,300}["']verbose["']/s;
  if (verbose.test(text)) return {};
  const configured = /\breporters\s*:\s*(\[[^\]]*\]|[^,\n}]*)/.exec(text)?.[1] ?? "'default'";
  const isPlainList = /^\[?(["'][\w-]+["'],?)+\]?$/.test(configured.replace(/\s/g, ""));
  if (!takesFlags || !isPlainList)
    return { advice: hasFlag ? VERBOSE_IN_FLAG : VERBOSE_IN_SETTINGS };
  const usual = hasFlag ? [] : (configured.match(/[\w-]+/g) ?? []);
  // The report's path is taken from Vitest's root, which these move.
  const hasOwnPaths = /\broot\s*:|--root\b|\s-r\s|outputFile|\bjunit\b/.test(text);
  if (report && !hasOwnPaths) {
    const reporters = [...usual, "junit"].map((name) => `--reporter=${name}`);
    return { flags: [...reporters, `--outputFile.junit=${report}`] };
  }
  if (hasFlag) return { advice: VERBOSE_IN_FLAG };
  const others = usual.filter((name) => !/^(default|dot|basic)$/.test(name));
  return { flags: ["verbose", ...others].map((name) => `--reporter=${name}`) };
}

/** Jest has no JUnit reporter of its own. `--verbose` adds the names to what it prints anyway. */
function forJest({ text, takesFlags }: Situation): Arrangement {
  const isVerbose = /--verbose(?!=false)|\bverbose\W+true/.test(text);
  // Under a coding agent, Jest otherwise chooses a reporter that ignores --verbose.
  const reporter = /\breporters\b/.test(text) ? [] : ["--reporters=default"];
  const flags = [...(isVerbose ? [] : ["--verbose"]), ...reporter];
  if (takesFlags || flags.length === 0) return { flags };
  // At the end, since `--reporters` would take a path after it for another reporter.
  return { advice: `End the command that starts Jest with ${flags.join(" ")}.` };
}
