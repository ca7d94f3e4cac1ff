import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const listPages = (folder) =>
  readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));

const readProse = (page) => readFileSync(page, "utf8").replace(/```.*?```/gs, "");

function listLinks(page) {
  const links = readProse(page)
    .replace(/`.*?`/gs, "")
    .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...links].map(([, target, anchor]) => ({ path: target ? join(dirname(page), target) : page, anchor }));
}

/** As GitHub makes them: "## Use `kd_check`, twice" is #use-kd_check-twice. */
function listAnchors(page) {
  const headings = readProse(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const leadsSomewhere = ({ path, anchor }) => existsSync(path) && (!anchor || listAnchors(path).includes(anchor));

const ROOT_PAGES = readdirSync(".").filter((name) => name.endsWith(".md"));

test.each([...ROOT_PAGES, ...listPages("docs"), ...listPages("examples")])("the links in %s lead somewhere", (page) => {
  expect(listLinks(page).filter((link) => !leadsSomewhere(link))).toEqual([]);
});

const ENGLISH_PAGES = listPages("docs").filter((page) => !page.startsWith(join("docs", "zh")));
const preferChinese = (page) => [page.replace("docs", join("docs", "zh")), page].find(existsSync);

test.each([
  ["README.md", ENGLISH_PAGES],
  ["README.zh-CN.md", ENGLISH_PAGES.map(preferChinese)],
])("%s lists every page, in its own language where there is one", (readme, pages) => {
  expect(listLinks(readme).map(({ path }) => path)).toEqual(expect.arrayContaining(pages));
});
