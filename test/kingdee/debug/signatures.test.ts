import { expect, test } from "vitest";
import { readSignatures } from "../../../src/kingdee/debug/signatures.ts";
import { analyse } from "./analyse.ts";

const matched = async (log, product = undefined) => (await analyse(log, { product })).matches.map(({ id }) => id);

test.each(readSignatures())("$id matches its example, and no other signature does", async ({ id, example }) => {
  expect(await matched(example)).toEqual([id]);
});

test.each([
  [
    "a refused connection that is not ZooKeeper's",
    "java.net.ConnectException: refused\n\tat demo.Wms.push(Wms.java:1)",
  ],
  ["an ordinary null pointer", "java.lang.NullPointerException\n\tat demo.A.b(A.java:1)"],
  ["604 as a duration or a line", "cost: 604 ms\n\tat demo.A.b(A.java:604)"],
  ["a script that ran", "sqlcount:05 sqlcount:10"],
  ["the other platform's words", "字段“结算组织”是必填项"],
])("%s matches nothing", async (_, log) => {
  expect(await matched(log, "cangqiong")).toEqual([]);
});

test("a signature from elsewhere in the log is not given as the root cause's", async () => {
  const log = `${"调度服务已停止\n".repeat(3)}a.BException: ksql disable select *\n\tat demo.A.b(A.java:1)`;
  expect((await analyse(log)).matches).toMatchObject([
    { id: "select-star", explainsRoot: true },
    { id: "scheduler-stopped", explainsRoot: false, count: 3 },
  ]);
});
