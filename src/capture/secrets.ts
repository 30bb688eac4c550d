/** Anything shorter would be masked in ordinary output too often. */
const SHORTEST_SECRET = 8;

/** These mark a secret even when run together with another word, as in `PGPASSWORD`. */
const SECRET_ENDING =
  /(TOKENS?|SECRETS?|PASSWORDS?|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|SECRET|PRIVATE)KEY)$/;
/** These do so only as whole words: not in `GIT_AUTHOR_NAME`, `KEYBOARD` or `SSH_ASKPASS`. */
const SECRET_WORD =
  /^(KEYS?|PASS|SSHPASS|PWD|AUTH|AUTHORIZATION|BEARER|CREDS|PAT|JWT|DSN|COOKIE|WEBHOOK)$/;
/** A name that ends so tells where a secret is or how it is used, as in `SSH_AUTH_SOCK`. */
const ABOUT_A_SECRET =
  /^(FILE|PATH|DIR|SOCK|SOCKET|HOST|DOMAIN|NAME|USER|USERNAME|TYPE|METHOD|MODE|PROVIDER|HELPER)$/;
const KNOWN_HARMLESS = /^PWD$|^GIT_CONFIG_KEY_\d+$|(^|_)(PUBLIC|CACHE)_KEY$|AUTH_URL$/;

const PEM_BORDER = /^-----(BEGIN|END) [A-Z0-9 ]+-----$/;

/** The texts to mask: the values of the variables that look secret or are in `extraNames`. */
export function secretValues(env: NodeJS.ProcessEnv, extraNames: readonly string[]): string[] {
  // Windows ignores the case of names, and elsewhere a near miss is better masked than shown.
  const listed = new Set(extraNames.map((name) => name.toUpperCase()));
  const values = Object.entries(env).flatMap(([name, value = ""]) =>
    listed.has(name.toUpperCase()) || looksSecret(name) ? printedForms(value) : [],
  );
  return [...new Set(values)];
}

function looksSecret(name: string): boolean {
  if (KNOWN_HARMLESS.test(name.toUpperCase())) return false;
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2").toUpperCase();
  const words = spaced.match(/[A-Z]+/g) ?? [];
  if (ABOUT_A_SECRET.test(words.at(-1) ?? "")) return false;
  return words.some((word) => SECRET_ENDING.test(word) || SECRET_WORD.test(word));
}

/** Lines count singly too, since programs indent them, prefix them and change their endings. */
function printedForms(value: string): string[] {
  const trimmed = value.trim();
  const whole = trimmed.length >= SHORTEST_SECRET ? trimmed : value;
  if (whole.length < SHORTEST_SECRET || trimmed === "") return [];
  const lines = whole.split(/[\r\n]+/).map((line) => line.trim());
  const longLines = lines.filter(
    (line) => line.length >= SHORTEST_SECRET && !PEM_BORDER.test(line),
  );
  const insideJson = JSON.stringify(whole).slice(1, -1);
  return [whole, insideJson, ...longLines];
}
