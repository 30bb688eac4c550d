import fc from "fast-check";
import { expect, test } from "vitest";
import { createMasker, maskText } from "../../src/capture/mask.ts";
import { secretValues } from "../../src/capture/secrets.ts";

const filler = (length) => "aB3".repeat(length).slice(0, length);
const border = (word) => `-----${word} RSA PRIVATE ${"KEY"}-----`;
const [BEGIN, END, LINE] = [border("BEGIN"), border("END"), filler(64)];

function maskChunks(chunks, secrets) {
  const masker = createMasker(secrets);
  return Buffer.concat([...chunks.map((chunk) => masker.push(chunk)), masker.end()]);
}

function cut(bytes, sizes) {
  const chunks = [];
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const end = start + sizes[turn % sizes.length];
    chunks.push(bytes.subarray(start, end));
    start = end;
  }
  return chunks;
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

test.each([
  [`\x1b[31mghp_${filler(36)}\x1b[0m`, "\x1b[31mghp_***\x1b[0m"],
  [`id=AKIA${"Q7".repeat(8)}.`, "id=AKIA***."],
  [`Bearer eyJ${filler(20)}.eyJ${filler(30)}.${filler(43)}`, `Bearer eyJ${filler(20)}.eyJ***`],
  [`${BEGIN}\r\n${LINE}\r\nAB==\r\n${END}\r\n`, `${BEGIN}\r\n***\r\n${END}\r\n`],
  [`{"key":"${BEGIN}\\n${LINE}\\n${END}\\n"}`, `{"key":"${BEGIN}***${END}\\n"}`],
  [`db | ${BEGIN}\ndb | ${LINE}\ndb | AB==\ndb | ${END}`, `db | ${BEGIN}\n*** ${END}`],
  [`${BEGIN}\n${LINE}\nFAIL one\nFAIL two\n`, `${BEGIN}\n***\nFAIL one\nFAIL two\n`],
])("masks well-known shape %#", (text, masked) => {
  expect(maskText(text, [])).toBe(masked);
});

test("leaves look-alikes alone", () => {
  const text = `npm_config_user_agent ghp_short ASIAN task-proj-x é\n${BEGIN} is missing\n`;
  expect(maskText(text, [])).toBe(text);
});

test("holds back only what may be secret", () => {
  const masker = createMasker(["made-up-value"]);
  const show = (text) => String(masker.push(Buffer.from(text)));
  const chunks = ["Running tests", "... ghp", "_ab", " made-", "up", "!"];
  expect(chunks.map(show)).toEqual(["Running tests", "... ghp", "_", "ab ", "", "made-up!"]);
});

test("masks exactly the bytes of the values, however they overlap or are cut", () => {
  const text = (limits) => fc.string({ unit: fc.constantFrom("a", "b", "é"), ...limits });
  const values = fc.array(text({ minLength: 2, maxLength: 6 }), { maxLength: 4 });
  const property = fc.property(
    text({ size: "medium" }),
    values,
    chunkSizes,
    (all, secrets, sizes) => {
      const hidden = [...all];
      for (const secret of secrets) {
        for (let at = 0; at < all.length; at++) {
          if (all.startsWith(secret, at)) hidden.fill("*", at, at + secret.length);
        }
      }
      const masked = maskChunks(cut(Buffer.from(all), sizes), secrets);
      expect(String(masked)).toBe(hidden.join("").replace(/\*+/g, "***"));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("chunking never changes what is masked", () => {
  const secrets = ["made-up-value", "value\nghp_", `${filler(9)}.`];
  const fragments = ["ghp_", "AKIA", "Q7".repeat(8), ".eyJ", "glpat-", ".", "\n", " ", "\xff\0"];
  const pieces = [...fragments, ...secrets, BEGIN, END, LINE, filler(17), filler(500), "made-"];
  const streams = fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: "max" });
  const property = fc.property(streams, chunkSizes, (stream, sizes) => {
    const bytes = Buffer.from(stream.join(""), "latin1");
    const whole = maskChunks([bytes], secrets).toString("latin1");
    expect(maskChunks(cut(bytes, sizes), secrets).toString("latin1")).toBe(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("binary output passes through", () => {
  const bytes = Buffer.from(Array.from({ length: 2048 }, (_, index) => (index * 7) % 256));
  expect(maskChunks(cut(bytes, [13]), ["made-up-value"])).toEqual(bytes);
});

test("secrets are told by their names", () => {
  const isMasked = (name) => secretValues({ [name]: "made-up-value" }, ["LISTED"]).length > 0;
  const secret = "GH_TOKEN PGPASSWORD MYSQL_PWD API_KEY_2 npm_config__authToken db.pass LISTED";
  const plain = "PWD OLDPWD PATH SSH_AUTH_SOCK GIT_AUTHOR_NAME GIT_ASKPASS TOKEN_FILE XAUTHORITY";
  expect(secret.split(" ").filter((name) => !isMasked(name))).toEqual([]);
  expect(plain.split(" ").filter(isMasked)).toEqual([]);
  expect(secretValues({ A_TOKEN: "7 chars", B_TOKEN: undefined }, [])).toEqual([]);
});

test("a value of several lines is masked when indented or quoted", () => {
  const value = "first made-up line\n}\nsecond made-up line\n";
  const secrets = secretValues({ A_SECRET: value }, []);
  expect(maskText(value.replaceAll("\n", "\r\n  "), secrets)).toBe("***\r\n  }\r\n  ***\r\n  ");
  expect(maskText(JSON.stringify(value), secrets)).toBe('"***\\n"');
});
