import { expect, test } from "vitest";
import { use } from "../support/model.ts";
import { connected, offered, withServer } from "./support.ts";

const served = (box, index) => offered(box, index).filter((name) => /^db_|^find_tools$/.test(name));

test("of more tools than a request may hold, the model gets those that it has searched for", async () => {
  const box = await withServer({ quirk: "many300" });
  const search = (words) => use("find_tools", { words });
  box.model.reply(search("nonesuch"), search("table 250"), use("db_get_table_250", { sql: "select 1" }));
  const chat = await connected(box, "--allow", "mcp");
  await chat.send("look");
  expect(chat.outcomes()).toEqual(["done", "done", "done"]);
  expect(served(box, 0)).toEqual(["find_tools"]);
  expect(served(box, 2)).toContain("db_get_table_250");
  expect(served(box, 2)).toHaveLength(9);
  expect(box.model.shown(-1, "tool")).toMatch(/^No tool has.*db_query.*\ndb_get_table_250: .*rows for select 1$/s);
});

test("an agent that permits only a few of them gets those at once", async () => {
  const files = { ".opencode/agent/clerk.md": "---\ntools:\n  db_get*: false\n---\nLook things up." };
  const box = await withServer({ quirk: "many300", files });
  const chat = await connected(box);
  await chat.send("/agent clerk");
  await chat.send("look");
  expect(served(box, 0)).toHaveLength(7);
});

test("a long wait for a new server is explained", async () => {
  const box = await withServer({ quirk: "slowly dead" });
  expect((await box.run("hello")).events("progress")[0].message).toMatch(/^Waiting up to 5 s for the MCP server db/);
});
