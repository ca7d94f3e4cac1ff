import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { findReasonForNormalMode } from "../../src/workflow/gates/normal-mode.ts";
import { readPlan } from "../../src/workflow/plan/read.ts";
import { scratch } from "../support/folder.ts";
import { workshop } from "./support.ts";

async function read(document) {
  const folder = scratch({ "src/a.js": "", "my docs/read me": "", Makefile: "" });
  symlinkSync(folder.root, folder.at("out"));
  return readPlan(await folder.open(), document);
}

test.each([
  ["- src/a.js", "src/a.js"],
  ["* `src\\a.js` fix the sign", "src/a.js"],
  ["1. ./src/a.js: fix b.js too", "src/a.js"],
  ["- [ ] **src/a.js** — why", "src/a.js"],
  ["- src/a.js so that `add` adds", "src/a.js"],
  ["- src/校验.java（新增）", "src/校验.java"],
  ["- 新增 `src/b.js`", "src/b.js"],
  ["- my docs/new page.md explains it", "my docs/new page.md"],
  ["- my docs/read me needs a line", "my docs/read me"],
  ["- Makefile builds b.c", "Makefile"],
  ["- app/[id].tsx (new)", "app/[id].tsx"],
  ["- none.js", "none.js"],
  ["- manual.md", "manual.md"],
  ["- 人工审核.md", "人工审核.md"],
])("%s", async (bullet, path) => {
  expect(await read(`# 计划\r\n- not/this.js\r\n## 批准文件\r\n${bullet}\r\n## Notes\r\n- nor/this.js`)).toMatchObject({
    files: [path],
    problems: [],
  });
});

test.each([
  ["- src/a.js — change x → y", { path: "src/a.js", why: "change x → y", from: undefined, deleted: false }],
  ["- src/a.js -> src/b.js: a better name", { from: "src/a.js", path: "src/b.js", why: "a better name" }],
  ["- `src/a.js` → `my docs/b.js`", { from: "src/a.js", path: "my docs/b.js", why: "" }],
  ["- src/a.js（删除）不再使用", { path: "src/a.js", deleted: true, why: "不再使用" }],
  ["- Delete `src/a.js`", { path: "src/a.js", deleted: true }],
  ["- delete.js — new", { path: "delete.js", deleted: false }],
  ["- src/a.js — delete a line", { path: "src/a.js", deleted: false }],
])("%s is read as %j", async (bullet, entry) =>
  expect((await read(`## Files\n${bullet}`)).entries).toMatchObject([entry]),
);

test.each([
  ["## Kind\nrefactor", true],
  ["## 类型\n\n- 重构：只改名字", true],
  ["## Kind\nnot a refactor", false],
  ["## Kind\nrefactor\n## Kind\nfix", false],
])("%j is a refactoring: %s", async (text, refactor) =>
  expect((await read(`## Files\n${text}`)).refactor).toBe(refactor),
);

test.each([
  "../a.js -> src/a.js",
  "src/*.js",
  "src/",
  "src",
  "src/{a,b}.js",
  "../a.js",
  "out/a.js",
  "/etc/hosts",
  "C:\\a.js",
  ".git/config",
  ".KCODE/x",
  "kcode.jsonc",
])("%s is refused", async (bullet) =>
  expect(await read(`## Files\n- ${bullet}`)).toMatchObject({ files: [], problems: [expect.anything()] }),
);

test.each([
  ["npm test", "npm test"],
  ["- `npm test` (all of it)", "npm test"],
  ["Run this:\n```sh\n# all\n$ npm test\n```", "npm test"],
  ["`old`\n## 验证命令\n`npm test`", "npm test"],
  ["none", undefined],
  ["人工检查", undefined],
  ["<!-- One command -->", undefined],
])("the command in %j", async (text, command) => {
  expect(await read(`## Files\n- 无\n## Verify\n${text}`)).toMatchObject({ files: [], command, problems: [] });
});

test.each([
  ["## Verify\nnpm test", "Rounding stays as it is.", "npm test"],
  ["# Verify\n`npm test`", "## Why\nIt calls `total`.", "npm test"],
  ["## Verify\nnone", "Rounding stays as it is.", null],
  ["## Verify\nnpm test", "## Verify\nnpm run check", "npm run check"],
  ["## Verify", "npm test", "npm test"],
])("a plan that ends in %j, with %j added, has the command %j", async (end, added, command) => {
  const shop = await workshop();
  for (const line of ["/kd quick tidy up", "/kd next", `/kd doc ## Files\n- a.js\n${end}`]) await shop.type(line);
  const { data, shown } = await shop.type(`/kd doc ${added}`);
  expect(data).toMatchObject({ files: ["a.js"], command });
  expect(shown).toContain("Files that may change");
  expect(await shop.document("plan.md")).toContain(added);
});

test.each(["Just words.", "```\n## Files\n- a.js\n```", "## Files\n## Verify\n`a`\n`b`"])(
  "%j cannot be approved",
  async (text) => {
    expect((await read(text)).problems).toHaveLength(1);
  },
);

test.each([
  ...["第三方 WMS 对接", "与 MES 集成", "写一段KSQL", "修复历史订单数据", "发布到生产", "和银行联调", "高风险改动"],
  ...["同步订单到 WMS", "调用钉钉接口推送消息", "批量更新数据库里的单价", "repair data"],
  ...[
    "integrate with Stripe",
    "call the third-party API",
    "rewrite the SQL query",
    "backfill invoice dates",
    "deploy to prod",
  ],
])("%s forces normal mode", (requirement) => expect(findReasonForNormalMode({ requirement })).toBeDefined());

test.each([
  ...["更新 README 文档说明", "升级第三方库", "针对接口补注释", "生产订单的提示文字", "修复数据绑定", "加上线程安全"],
  ...["修复数据显示错位", "修复页面数据为空时的报错"],
  ...[
    "fix the integration test",
    "rename mysqlHost",
    "show the product name",
    "fix the data class",
    "release the lock",
  ],
])("%s does not", (requirement) => expect(findReasonForNormalMode({ requirement })).toBeUndefined());
