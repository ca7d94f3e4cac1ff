import fc from "fast-check";
import { expect, test } from "vitest";
import { areNearDuplicates, computeLikenessKeys, normaliseLesson } from "../../src/lessons/likeness.ts";

test("a title with up to a fifth of it rewritten is near, and shares a key of the index", () => {
  const text = fc.stringMatching(/^[a-z]{20,120}$/);
  fc.assert(
    fc.property(text, text, fc.nat(), (title, other, at) => {
      const length = Math.min(other.length, Math.floor(title.length / 5));
      const start = at % (title.length - length);
      const changed = title.slice(0, start) + other.slice(0, length) + title.slice(start + length);
      const [a, b] = [
        normaliseLesson({ title, problem: "甲", fix: "f" }),
        normaliseLesson({ title: changed, problem: "乙", fix: "f" }),
      ];
      expect(areNearDuplicates(a, b)).toBe(true);
      expect(computeLikenessKeys(a).some((key) => computeLikenessKeys(b).includes(key))).toBe(true);
    }),
  );
});

test.each([
  ["abcdefgh", "abcdefxy", true],
  ["abcdefgh", "abcdexyz", false],
  ["???", "!!!", false],
])("%s and %s are near: %s", (a, b, near) => {
  expect(
    areNearDuplicates(
      normaliseLesson({ title: a, problem: "甲", fix: "f" }),
      normaliseLesson({ title: b, problem: "乙", fix: "f" }),
    ),
  ).toBe(near);
});

test.each([
  ["在 onPreparePropertys 中声明字段", "在onPreparePropertys里声明字段。 [kcode:masked]", true],
  ["Use getString", "Compare with signum() == 0", false],
  ["The method is missing in this SDK, so call getText", "The method is missing in this SDK, so call isZero", false],
  ["Raise the daemon's heap to -Xmx4g", "Raise the daemon's heap to -Xmx8g", false],
  ["把插件的 jar 复制到 lib/cus 并重启服务", "把插件的 jar 复制到 lib/trd 并重启服务", false],
  ["Import java.util.Date in the mapper", "Import java.sql.Date in the mapper", false],
  ["Go back with git reset --soft and commit again", "Go back with git reset --hard and commit again", false],
  ["Set autoCommit to true on the connection", "Set autoCommit to false on the connection", false],
  ["Call the validator before saving the order", "Call the validator after saving the order", false],
  ["在单据的参数配置里开启缓存", "在单据的参数配置里关闭缓存", false],
  ["Copy the jar to lib/cus, and restart.", "Copy this jar to lib\\cus and re-start", true],
])("one problem with the fixes %s and %s is one lesson: %s", (a, b, near) => {
  const [first, second] = [a, b].map((fix) => normaliseLesson({ title: "t", problem: "p", fix }));
  expect(areNearDuplicates(first, second)).toBe(near);
});

test("the keys stay as they were stored", () => {
  expect(computeLikenessKeys(normaliseLesson({ title: "Proxy", problem: "校验", fix: "f" }))).toMatchInlineSnapshot(`
    [
      236203969,
      535731333,
      555311175,
      841435299,
      1051600261,
      255539956,
      343924864,
      392965667,
      568943527,
      810540434,
      903198974,
    ]
  `);
});
