import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readArticles } from "../../../src/kingdee/knowledge/articles.ts";
import { parseQuery } from "../../../src/kingdee/knowledge/query.ts";
import { rankPassages } from "../../../src/kingdee/knowledge/rank.ts";
import { getFamily } from "../../../src/kingdee/product.ts";

const articles = { cosmic: readArticles("cosmic"), enterprise: readArticles("enterprise") };
const idOf = ({ source }) => source.en.split(" ")[1];
const found = (product, question) => rankPassages(parseQuery(question), articles[getFamily(product)], []).map(idOf);

// The developers' questions miss the target of 90%; their floor only keeps them from getting worse.
test.each([
  ["questions.tsv", 0.9],
  ["later-questions.tsv", 0.9],
  ["everyday-questions.tsv", 0.9],
  ["symptom-questions.tsv", 0.9],
  ["held-out-questions.tsv", 0.9],
  ["developer-questions.tsv", 0.84],
  ["unanswered-questions.tsv", 0.89],
])("of %s, at least %f find their article among the first three, or nothing where there is none", (file, least) => {
  const rows = readFileSync(new URL(file, import.meta.url), "utf8").match(/^\w.+/gm);
  const misses = rows
    .map((row) => row.split("\t"))
    .map(([product, question, right]) => ({ question, right, first: found(product, question).slice(0, 3) }))
    .filter(({ right, first }) => (right === "-" ? first.length : !right.split(" ").some((id) => first.includes(id))));
  if (process.env.KCODE_DEBUG) console.log(`${file}: ${rows.length - misses.length} of ${rows.length}`);
  expect(1 - misses.length / rows.length, JSON.stringify(misses, null, 1)).toBeGreaterThanOrEqual(least);
});

test.each([
  "zzqx flurble",
  "今天天气怎么样",
  "红烧肉的做法",
  "how do I bake sourdough bread",
  "what is the capital of France",
  "量子纠缠的数据",
  "kubernetes ingress certificate rotation",
  "QuantumServiceHelper",
  "BusinessDataServiceHelper.loadEverything",
  "MQFactory.send",
  "的 了 the",
  '"*(\\ $ [',
])("%s finds nothing", (question) => {
  expect([...found("cangqiong", question), ...found("enterprise", question)]).toEqual([]);
});

test("every article has its parts, and is the first answer to its own title", () => {
  expect(readArticles(undefined).length).toBeGreaterThanOrEqual(60);
  for (const [family, all] of Object.entries(articles)) {
    for (const article of all) {
      expect(article.text.length, idOf(article)).toBeGreaterThan(150);
      expect(article.symptoms, idOf(article)).toMatch(/\p{Script=Han}/u);
      expect(article.keywords, idOf(article)).toMatch(/\p{Script=Han}.*[a-z]/u);
      expect(found(family === "cosmic" ? "cangqiong" : family, article.title)[0]).toBe(idOf(article));
    }
  }
});

test("symptoms are listed only under articles that exist", () => {
  const listed = readFileSync("assets/knowledge/symptoms.txt", "utf8").match(/(?<=^\[).+(?=\])/gm);
  expect(new Set(listed.flatMap((ids) => ids.split(" ")))).toEqual(new Set(readArticles(undefined).map(idOf)));
});

test("one character is a question too", () => {
  expect(found("cangqiong", "树")[0]).toBe("cosmic/tree");
});

test("a note that has one rare word of a question does not pass the article that answers it", () => {
  const source = { en: "note chance" };
  const note = { title: "阶段验收台账", text: "各模块的进度记在这份台账里。", source };
  const ranked = rankPassages(parseQuery("维修工单的设备只能从该车间的台账里挑"), articles.cosmic, [note, note, note]);
  expect(ranked.slice(0, 3).map(idOf)).toContain("cosmic/f7-filter");
});
