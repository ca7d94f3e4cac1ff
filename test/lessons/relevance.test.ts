import { expect, test } from "vitest";
import { listContentWords, scoreRelevance } from "../../src/lessons/relevance.ts";
import { splitIntoWords } from "../../src/lessons/terms.ts";
import { FIELD, PROXY, SYMBOL } from "./samples.ts";

const UPGRADE = {
  title: "Stale jar after an upgrade",
  problem: "The server throws NoSuchMethodError loadSingleFromCache since we moved to the new SDK",
};
const LOCKED = {
  title: "部署时 DLL 被占用",
  problem: "error MSB3027: 无法将 Plugin.dll 复制到 Bin 目录，文件被 w3wp 锁定",
};
const MODULE = { title: "Missing dependency", problem: "ModuleNotFoundError: No module named 'yaml'" };

test.each([
  [SYMBOL, "A.java:12: error: cannot find symbol\n  symbol: method getCustomValue(String)", true],
  [SYMBOL, "A.java:12: error: cannot find symbol\n  symbol: method getName(String)", false],
  [SYMBOL, "error: cannot find symbol", false],
  [
    UPGRADE,
    "java.lang.NoSuchMethodError: kd.bos.servicehelper.BusinessDataServiceHelper.loadSingleFromCache(Ljava/lang/String;)",
    true,
  ],
  [UPGRADE, "the new server throws a party", false],
  [LOCKED, "error MSB3027: 无法将 Order.dll 复制到 Bin 目录，文件被 w3wp 锁定", true],
  [LOCKED, "error CS0103: 当前上下文中不存在名称", false],
  [MODULE, "ModuleNotFoundError: No module named 'yaml'", true],
  [MODULE, "ModuleNotFoundError: No module named 'requests'", false],
  [FIELD, "帮我写一个采购订单保存校验插件", true],
  [FIELD, "操作插件读不到自定义字段怎么办", true],
  [FIELD, "给销售订单加一个字段", false],
  [FIELD, "保存", false],
  [PROXY, "why does npm install hang behind our proxy?", true],
  [PROXY, "run npm install", false],
  [PROXY, "go on", false],
])("only the same error or topic recalls a lesson: %#", (lesson, text, wanted) => {
  expect(
    scoreRelevance({ tags: [], ...lesson }, new Set(splitIntoWords(text)), text.split("\n").map(listContentWords)) > 0,
  ).toBe(wanted);
});
