import type { Arrangement, Naming, Situation } from "../naming.ts";

const VERBOSE = /\s(-v+|--verbose)(\s|$)/;

export const PYTHON_NAMING: Naming[] = [
  {
    command: /(?<![\w.-])pytest(?![\w./-])/,
    settings: /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/,
    arrange: forPytest,
  },
  {
    command: /-m unittest\b/,
    arrange({ text, takesFlags }) {
      if (VERBOSE.test(text)) return {};
      return takesFlags ? { flags: ["-v"] } : { advice: "Add -v where it starts unittest." };
    },
  },
];

function forPytest({ text, takesFlags, report }: Situation): Arrangement {
  if (takesFlags && report && !/--junit-?xml/.test(text)) {
    return { flags: [`--junitxml=${report}`], retries: /--reruns|\breruns\s*=/.test(text) };
  }
  // The variable reaches pytest through any recipe. From pytest 8, the setting outranks a -q.
  return { setEnv: { PYTEST_ADDOPTS: "-v -o verbosity_test_cases=1" } };
}
