import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { measureSamples } from "../../scripts/secrets/samples.ts";
import { createRedactor, MASK, maskData } from "../../src/core/redact.ts";
import { SECRET_RULES } from "../../src/core/secrets/rules/index.ts";
import { scanText } from "../../src/core/secrets/scan.ts";
import { describeSource } from "../../src/core/secrets/source.ts";

const unmarked = (marked) => marked.replace(/[«»]/g, "");

describe.each(SECRET_RULES)("the rule $name", ({ name, examples }) => {
  const cases = examples.map((example) => [example].flat());

  test.each(cases)("%s", (marked, source = undefined) => {
    const expected = marked.replace(/«.*?»/g, MASK);
    expect(createRedactor().mask(unmarked(marked), source)).toBe(expected);
    expect(createRedactor().mask(unmarked(marked).replaceAll("\n", "\r\n"), source)).toBe(
      expected.replaceAll("\n", "\r\n"),
    );
    const numbered = createRedactor().maskNumbered(unmarked(marked), source ?? "");
    expect([expected, numbered].map((text) => createRedactor().mask(text, source))).toEqual([expected, numbered]);
  });

  test("is needed by one of its examples", () => {
    const findings = cases.map(([marked, source]) => scanText(unmarked(marked), describeSource(source)).found);
    const isOnlyFinder = (found) =>
      found.some(({ rule, start }) => rule === name && found.filter((other) => other.start === start).length === 1);
    expect(findings.some(isOnlyFinder)).toBe(true);
  });
});

test.each([
  "app.yml:3:password: «kingdee»\nlogin.py:9:password = entered",
  "+++ b/login.py\n+password = entered\n+++ b/app.yml\n+password: «kingdee»",
  "password: «kingdee»\npassword = read(form)",
])("in output from both settings and code, each line is judged by its own file: %j", (marked) => {
  expect(createRedactor().mask(unmarked(marked), "show app.yml login.py")).toBe(marked.replace(/«.*»/, MASK));
});

test.each(["tuning", "unseen"])("at least 95 in 100 of the %s set of made-up secrets are masked", (name) => {
  const { total, missed } = measureSamples(new URL(`../../scripts/secrets/${name}.txt`, import.meta.url));
  expect(total).toBeGreaterThanOrEqual(100);
  expect(missed.length / total, missed.join("\n")).toBeLessThanOrEqual(0.05);
});

describe("masking by value", () => {
  test("a value that was masked once is masked anywhere, even earlier in the same text", () => {
    const redactor = createRedactor();
    expect(redactor.mask('use Kd@2024\npassword = "Kd@2024"')).toBe(`use ${MASK}\npassword = "${MASK}"`);
    expect(redactor.mask("login failed for sa/Kd@2024.")).toBe(`login failed for sa/${MASK}.`);
  });

  test.each(["postgres", "true", "changeit", "123456", "password1", "sha256"])("%s does not blot out code", (word) => {
    const redactor = createRedactor();
    redactor.mask(`db.password=${word}`, "db.properties");
    expect(redactor.mask(`use(${word})`)).toBe(`use(${word})`);
  });

  test("a short key, as local servers take, is an ordinary word", () => {
    const redactor = createRedactor();
    redactor.add("ollama");
    expect(redactor.mask("ollama serve")).toBe("ollama serve");
  });

  test("a long value is masked whole", () => {
    const redactor = createRedactor();
    const value = Array.from({ length: 50 }, (_, index) => `k${index}`).join("");
    redactor.add(value);
    expect(redactor.mask(`(${value})`)).toBe(`(${MASK})`);
  });
});

describe("a line that a console has wrapped", () => {
  const LINE = "Server=db;User ID=sa;Password=QZXJ7@WVKY9;Pooling=true";
  const wrapAt = (cut, width, filler = "-") =>
    `${filler.repeat((width - cut) / (filler === "-" ? 1 : 2))}${LINE.slice(0, cut)}\r\n${LINE.slice(cut)}\r\n`;
  const expectNoLeak = (masked) => {
    expect(masked).not.toMatch(/[QZXJ7@WVKY9]/);
    expect(masked).toMatch(/^[^\n]*\n[^\n]*true\r\n$/);
  };

  test.each([79, 80, 120])("at %i columns shows no part of a password that was never seen", (width) => {
    for (let cut = 1; cut < 45; cut++) {
      expectNoLeak(createRedactor().mask(wrapAt(cut, width)));
      expectNoLeak(streamInPieces(createRedactor(), wrapAt(cut, width), () => 1));
    }
  });

  test("counts a Chinese character as two columns", () => expectNoLeak(createRedactor().mask(wrapAt(34, 80, "库"))));

  test("at any width shows no part of a known value", () => {
    const redactor = createRedactor();
    redactor.add("QZXJ7@WVKY9");
    const start = "Value : the connection failed with ";
    expect(redactor.mask(`${start}QZXJ\n        7@WVKY9.`)).toBe(`${start}${MASK}\n        ${MASK}.`);
  });
});

function streamInPieces(redactor, text, nextSize) {
  const stream = redactor.stream();
  let shown = "";
  for (let at = 0; at < text.length; ) {
    const size = nextSize();
    shown += stream.push(text.slice(at, at + size));
    at += size;
  }
  return shown + stream.flush();
}

describe("a stream", () => {
  const HELD = ["held-credential-42", "两个 words 的密钥"];
  const examples = SECRET_RULES.flatMap(({ examples }) => examples.map((example) => unmarked([example].flat()[0])));
  const joinMasks = (text) => text.replace(/(?:\[kcode:masked\])+/g, MASK);
  const fragment = fc.oneof(
    fc.constantFrom(...examples.map((example) => `${example}\n`), ...HELD, ...HELD.map((held) => held.slice(0, 5))),
    fc.constantFrom(" ", "\n", "\r\n", "中文", "word", "=", '"', ";", "(", "password"),
  );

  test("gives what masking the whole gives, however the text is split", () => {
    fc.assert(
      fc.property(fc.array(fragment), fc.infiniteStream(fc.integer({ min: 1, max: 12 })), (fragments, sizes) => {
        const redactor = createRedactor();
        for (const held of HELD) redactor.add(held);
        const text = fragments.join("");
        // The whole goes first, since a stream cannot mask by a value that it has yet to meet.
        const whole = redactor.mask(text);
        expect(joinMasks(streamInPieces(redactor, text, () => sizes.next().value))).toBe(joinMasks(whole));
      }),
      { numRuns: 300 },
    );
  });

  test("holds back only what may become a secret", () => {
    const redactor = createRedactor();
    redactor.add("held-credential-42");
    const { push } = redactor.stream();
    expect(["你好，", "stre", "aming ....", " hel", "lo 50%\r", "pwd=", "Kd20", "24x9\n"].map(push)).toEqual([
      ...["你好，", "stre", "aming ....", " ", "hello 50%\r"],
      ...["pwd", "", `=${MASK}\n`],
    ]);
  });

  test("does not hold back a sentence that speaks of secrets", () => {
    const sentence = "The key and the token expired, see https://erp.example for basic help. 密码已过期，请重置";
    expect(createRedactor().stream().push(sentence)).toBe(sentence);
  });

  test("masks all of a private key that is longer than its memory", () => {
    const lines = Array.from({ length: 60 }, (_, line) => `${line}`.padEnd(64, "Qz"));
    const text = `-----BEGIN ${"PRIVATE"} KEY-----\n${lines.join("\n")}\n`;
    expect(streamInPieces(createRedactor(), text, () => 50)).not.toContain("Qz");
  });
});

test("in a tool's data, a string that was clean is masked once a later one has shown it to be a secret", () => {
  const secret = "k9Qz7LmP2xWv84Tn";
  const data = [secret, `password = "${secret}"`, secret];
  expect(maskData(createRedactor(), data).slice(1)).toEqual([`password = "${MASK}"`, MASK]);
});
