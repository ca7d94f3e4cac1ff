import { expect, test } from "vitest";
import { ParserPool } from "../../../src/kingdee/check/parser/pool.ts";

test("cancelling ends the wait for a long text, and the pool takes no more", async () => {
  const controller = new AbortController();
  const pool = new ParserPool(1, controller.signal);
  const parsing = pool.parse("java", `class A { ${"int a = 1;\n".repeat(100_000)} }`);
  controller.abort();

  await expect(parsing).rejects.toThrow("stopped");
  await expect(pool.parse("java", "class B {}")).rejects.toThrow("aborted");
});

test("parsing on the main thread lets other events in between two files", async () => {
  const controller = new AbortController();
  const pool = new ParserPool(1, controller.signal);
  await pool.parse("java", "class A {}");
  setImmediate(() => controller.abort());

  await pool.parse("java", "class B {}");
  await expect(pool.parse("java", "class C {}")).rejects.toThrow("aborted");
});

test("a thread that ends without an error leaves nobody waiting", async () => {
  process.once("worker", (worker) => worker.terminate());
  const pool = new ParserPool(1, new AbortController().signal);
  await expect(pool.parse("java", `class A { ${"int a = 1;\n".repeat(100_000)} }`)).rejects.toThrow("ended");
  pool.close();
});
