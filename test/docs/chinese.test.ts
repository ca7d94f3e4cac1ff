// A Chinese page says what the English page of its name says. Prose cannot be compared, so this compares the rest.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { marked } from "marked";
import { describe, expect, test } from "vitest";

const PAGES = readdirSync("docs/zh");

function readTokens(path, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

const sortDistinct = (items) => [...new Set(items)].sort();

const listHeadingLevels = (path) => readTokens(path, "heading").map(({ depth }) => depth);

/** Comments and quoted prose are translated: `kcode run "fix the tests" # once` is compared as `kcode run ""`. */
const removeProse = (code) =>
  code
    .replace(/(?:^|\s+)(?:#|\/\/|--) .*/gm, "")
    .replace(/"[^"\n]*"/g, (quoted) => (/[ \p{Script=Han}]/u.test(quoted) ? '""' : quoted))
    .trim();

/** A `text` block shows output, which is in the page's language. */
const listCodeBlocks = (path) =>
  readTokens(path, "code").map(({ lang, text }) => (lang === "text" ? lang : removeProse(text)));

/** `kcode prove`, `/kd done`, `--json`, `KCODE_HOME`, `kd_check` and `workflow.maxRepairs`, without their arguments. */
const TYPED_NAME = /^(?:kcode(?: [a-z]+)?|\/kd(?: [a-z]+)?|\/[a-z]+|--[a-z-]+|KCODE_\w+|kd_\w+|[a-z]+(?:\.[a-z]\w+)+)/;

const listTypedNames = (path) =>
  sortDistinct(readTokens(path, "codespan").flatMap(({ text }) => text.match(TYPED_NAME) ?? []));

function listLinks(path) {
  const resolve = (target) => (/^\w+:/.test(target) ? target : posix.join(posix.dirname(path), target));
  return readTokens(path, "link")
    .map(({ href }) => href.replace(/#.*/, ""))
    .filter(Boolean)
    .map(resolve);
}

const toEnglish = (path) => path.replace("docs/zh/", "docs/");
const toChinese = (path) => path.replace(/^docs\/(?!zh\/)/, "docs/zh/");

describe.each(PAGES)("%s", (name) => {
  const english = `docs/${name}`;
  const chinese = `docs/zh/${name}`;

  test("has the same sections in both languages", () => {
    expect(listHeadingLevels(chinese)).toEqual(listHeadingLevels(english));
  });

  test("shows the same commands and settings", () => {
    expect(listCodeBlocks(chinese)).toEqual(listCodeBlocks(english));
    expect(listTypedNames(chinese)).toEqual(listTypedNames(english));
  });

  test("links to the same pages, and to its other language", () => {
    expect(sortDistinct(listLinks(chinese).map(toEnglish))).toEqual(sortDistinct(listLinks(english).map(toEnglish)));
    expect(listLinks(english)).toContain(chinese);
    expect(listLinks(chinese)).toContain(english);
  });

  test("keeps a Chinese reader on Chinese pages", () => {
    const hasTranslation = (path) => toChinese(path) !== path && existsSync(toChinese(path));
    expect(listLinks(chinese).filter((path) => path !== english && hasTranslation(path))).toEqual([]);
  });
});
