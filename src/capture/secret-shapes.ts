/** Offsets into the text that follows a shape's prefix. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/**
 * A well-known kind of secret. Its prefix is public and stays in the output: that tells the reader
 * what was masked, and a line that merely ends in "gh" need not be held back.
 */
export interface Shape {
  readonly prefixes: readonly string[];
  /** No more than this many bytes after the prefix are looked at. */
  readonly reach: number;
  /** Finds the secret in what follows the prefix. More may arrive unless `isWhole`. */
  find(rest: string, isWhole: boolean): Span | "undecided" | undefined;
}

/** `body` is tried on the unbroken run of token characters that follows the prefix. */
function token(prefixes: readonly string[], body: RegExp, reach = 512): Shape {
  return {
    prefixes,
    reach,
    find(rest, isWhole) {
      if (!isWhole && !/[^\w.-]/.test(rest)) return "undecided";
      const match = body.exec(rest);
      return match ? { from: 0, to: match[0].length } : undefined;
    },
  };
}

/** Blank lines and armour headers before a key; a short last line and a checksum after it. */
const OTHER_LINES_BEFORE_KEY = 5;
const OTHER_LINES_AFTER_KEY = 2;
const KEY_LINE = /[A-Za-z0-9+/]{40}|^\s*[A-Za-z0-9+/]{16,}=*\s*$/;

/**
 * A key runs to its END line, however its lines are quoted or prefixed. If that line never comes,
 * the mask stops with the base64, so that a key cut short does not swallow the rest of the log.
 */
function findKey(rest: string, isWhole: boolean): Span | "undecided" | undefined {
  let keyEnd = 0;
  let lineStart = 0;
  let otherLinesLeft = OTHER_LINES_BEFORE_KEY;
  for (const line of rest.split("\n")) {
    const footer = line.indexOf("-----END");
    if (footer >= 0) return withoutMargins(rest.slice(0, lineStart + footer));
    const lineEnd = lineStart + line.length;
    if (lineEnd === rest.length && !isWhole) return "undecided";
    if (KEY_LINE.test(line)) {
      keyEnd = lineEnd;
      otherLinesLeft = OTHER_LINES_AFTER_KEY;
    } else if (otherLinesLeft-- === 0) {
      break;
    }
    lineStart = lineEnd + 1;
  }
  return withoutMargins(rest.slice(0, keyEnd));
}

function withoutMargins(text: string): Span | undefined {
  const from = text.search(/\S/);
  return from < 0 ? undefined : { from, to: text.trimEnd().length };
}

const KEY_KINDS = ["", "RSA ", "DSA ", "EC ", "OPENSSH ", "ENCRYPTED "];

export const SHAPES: readonly Shape[] = [
  token(["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], /^[A-Za-z0-9]{30,}/), // GitHub
  token(["github_pat_"], /^\w{30,}/),
  token(["glpat-", "glrt-", "gldt-"], /^[\w-]{20,}(\.[\w-]+)*/), // GitLab
  token(["npm_"], /^[A-Za-z0-9]{36,}/),
  token(["pypi-AgE"], /^[\w-]{50,}/, 2048),
  token(["AKIA", "ASIA"], /^[A-Z0-9]{16}(?![A-Za-z0-9])/), // AWS
  token(["AIza"], /^[\w-]{35}(?![\w-])/), // Google
  token(["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], /^\d[A-Za-z0-9-]{9,}/), // Slack
  token(["sk_live_", "rk_live_", "sk_test_", "rk_test_"], /^[A-Za-z0-9]{20,}/), // Stripe
  token(["sk-ant-", "sk-proj-", "sk-svcacct-"], /^[\w-]{32,}/), // Anthropic and OpenAI
  token([".eyJ"], /^[\w-]{8,}\.[\w-]{16,}/, 16_384), // a JSON Web Token's claims and signature
  {
    prefixes: [
      ...KEY_KINDS.map((kind) => `BEGIN ${kind}PRIVATE KEY-----`),
      "BEGIN PGP PRIVATE KEY BLOCK-----",
    ],
    reach: 32_768,
    find: findKey,
  },
];
