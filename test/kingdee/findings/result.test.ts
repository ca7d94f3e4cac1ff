import { expect, test } from "vitest";
import { localize, say } from "../../../src/core/language.ts";
import type { CheckFinding } from "../../../src/kingdee/findings/finding.ts";
import { toFindingsResult } from "../../../src/kingdee/findings/result.ts";

const finding = (more: Partial<CheckFinding> = {}): CheckFinding => ({
  rule: "select-star",
  severity: "error",
  path: "源码/A b.java",
  line: 3,
  column: 5,
  message: say("查询了全部列", "Selects every column"),
  fix: say("写出列名", "Name the columns"),
  ...more,
});
const user = { origin: "user", language: "en" } as const;
const report = (findings: CheckFinding[], more = {}) => ({ tool: "kd_check", checked: 1, findings, ...more });

test("text lists findings in order of place, and each fix once", () => {
  const { text, failed } = toFindingsResult(report([finding({ line: 9 }), finding()]), user);
  expect(localize(text, "en").split("\n")).toEqual([
    "源码/A b.java:3:5: error select-star: Selects every column",
    "源码/A b.java:9:5: error select-star: Selects every column",
    "Fixes:",
    "  select-star: Name the columns",
    "Checked 1 file: 2 errors, 0 warnings, 0 notes.",
  ]);
  expect(failed).toBe(true);
});

test("warnings pass, but a file that was not checked does not", () => {
  const warned = [finding({ severity: "warning" })];
  expect(toFindingsResult(report(warned), user).failed).toBe(false);
  const { failed, text, data } = toFindingsResult(
    report([], { unchecked: [{ path: "B.cs", reason: "broken" }] }),
    user,
  );
  expect(failed).toBe(true);
  expect(localize(text, "en")).toContain("B.cs: not checked: broken");
  expect(data).toMatchObject({ findings: [], unchecked: [{ path: "B.cs", reason: "broken" }] });
});

test("a model gets bounded text with the errors kept, whatever format it asks for", () => {
  const notes = Array.from({ length: 500 }, (_, line) => finding({ severity: "note", line }));
  const { text } = toFindingsResult(report([...notes, finding({ line: 999 })]), {
    ...user,
    origin: "model",
    format: "sarif",
  });
  expect(localize(text, "en")).toMatch(/:999:5: error.*461 more not shown/s);
  expect(localize(text, "en").length).toBeLessThan(4000);
});

test("SARIF gives a file outside the project by its URL", () => {
  const { data } = toFindingsResult(report([finding({ path: "/other/a b.sql" })]), { ...user, format: "sarif" });
  expect(JSON.stringify(data)).toContain('"artifactLocation":{"uri":"file:///other/a%20b.sql"}');
});

test("SARIF has encoded paths, and says where the run was incomplete", () => {
  const incomplete = report([finding()], { unchecked: [{ path: "B.cs", reason: "no {0}" }] });
  const { text } = toFindingsResult(incomplete, { ...user, format: "sarif", language: "zh" });
  const { version, runs } = JSON.parse(localize(text, "zh"));
  expect(version).toBe("2.1.0");
  expect(runs[0].invocations[0].executionSuccessful).toBe(false);
  expect(runs[0].invocations[0].toolExecutionNotifications[0].message.text).toBe("no {{0}}");
  expect(runs[0].results[0]).toMatchObject({
    ruleId: "select-star",
    level: "error",
    message: { text: "查询了全部列" },
  });
  expect(runs[0].results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "%E6%BA%90%E7%A0%81/A%20b.java" },
    region: { startLine: 3, startColumn: 5 },
  });
});
