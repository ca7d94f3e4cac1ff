import { expect } from "vitest";
import { inspectFile } from "../../../src/kingdee/check/inspect.ts";
import { parseSource } from "../../../src/kingdee/check/parser/parse.ts";
import { RULES } from "../../../src/kingdee/check/rules/index.ts";

/** What one rule finds in a snippet, which must parse. */
export async function checkSnippet(name, language, text, context = {}) {
  const rules = RULES.filter((rule) => rule.name === name && rule.examples[language]);
  expect(rules).toHaveLength(1);
  const parsed = await parseSource({ path: "snippet", language, text }, { isSnippet: true });
  expect(parsed.errorLine).toBeUndefined();
  return inspectFile(parsed, rules, context).findings;
}

/**
 * Reads a table of cases. A heading `# rule language` is followed by one snippet a line, each after the severities
 * that it must give, or after "clean". `⏎` is a line end.
 */
export function parseCases(table) {
  let [rule, language] = ["", ""];
  return table.split("\n").flatMap((row) => {
    const [first, ...rest] = row.trim().split(" ");
    if (first === "#") [rule, language] = rest;
    if (first === "#" || !first) return [];
    return { rule, language, expected: first === "clean" ? [] : first.split(","), code: rest.join(" ").trim() };
  });
}

export async function runCase({ rule, language, expected, code }) {
  const findings = await checkSnippet(rule, language, code.replaceAll("⏎", "\n"));
  expect(findings.map(({ severity }) => severity)).toEqual(expected);
}

export const plugin = (body) => `package demo.erp.scm.pm.plugin;
import kd.bos.servicehelper.BusinessDataServiceHelper;
public class OrderBillPlugin extends AbstractBillPlugIn {
    void work(List<Long> ids) {
${body}
    }
}
`;

export const QUERY_IN_LOOP = `        for (Long id : ids) BusinessDataServiceHelper.loadSingle(id, "bd_material", "name");`;

/** Checks each snippet as a file of one folder, and gives the messages of one rule for each. */
export async function messagesFor(box, { rule, extension, ...args }, snippets) {
  for (const [index, code] of snippets.entries()) box.write(`cases/${index}${extension}`, code);
  const { findings, unchecked } = await box.tool("kd_check", { path: "cases", ...args });
  expect(unchecked).toEqual([]);
  return snippets.map((_, index) =>
    findings
      .filter((found) => found.rule === rule && found.path === `cases/${index}${extension}`)
      .map(({ message }) => message)
      .join(" "),
  );
}

export const getExamples = (name, language) => {
  const { failing, clean } = RULES.find((rule) => rule.name === name).examples[language];
  return [failing, clean];
};
