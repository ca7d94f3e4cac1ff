import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mapKeptLines } from "../../../src/kingdee/check/changed-lines.ts";
import { sandbox } from "../../support/kcode.ts";
import { editOf, use } from "../../support/model.ts";
import { optionalProgram } from "../../support/programs.ts";
import { plugin, QUERY_IN_LOOP } from "./support.ts";

const NEW_FAULT = '        DB.execute(route, "drop table tk_a");';
const LEGACY = plugin(`${QUERY_IN_LOOP}\n        // more`);
const EDITED = LEGACY.replace("        // more", NEW_FAULT);
const places = ({ findings }) => findings.map(({ path, line }) => `${path}:${line}`);

test("the lines that did not change are in the old text, in the same order", () => {
  const text = fc.array(fc.constantFrom("a", "b", "c", "d", ""), { maxLength: 12, minLength: 1 });
  fc.assert(
    fc.property(text, text, (old, now) => {
      const kept = [...mapKeptLines(old.join("\r\n"), now.join("\n"))];
      const places = kept.map(([, was]) => was);
      expect(kept.map(([line]) => now[line - 1])).toEqual(places.map((was) => old[was - 1]));
      expect(places).toEqual([...new Set(places)].sort((a, b) => a - b));
      expect(mapKeptLines(old.join("\r\n"), old.join("\n")).size).toBe(old.length);
    }),
  );
});

test("changed= keeps to what git shows as changed, renamed files and new ones included", async () => {
  const box = await sandbox(
    { "src/旧 A.java": LEGACY, "src/Same.java": `${LEGACY}// same`, "src/Moved.java": `// to move\n${LEGACY}` },
    { git: true },
  );
  box.git("tag", "start");
  box.write("src/旧 A.java", EDITED.replaceAll("\n", "\r\n"));
  box.write("src/New.java", LEGACY);
  box.git("mv", "src/Moved.java", "src/Renamed.java");
  const expected = ["src/New.java:5", "src/旧 A.java:6"];
  expect(places(await box.tool("kd_check", { changed: true }))).toEqual(expected);
  expect(places(await box.tool("kd_check", { changed: true, path: "src/旧 A.java" }))).toEqual(expected.slice(1));

  box.git("add", "-A");
  box.git("commit", "-qm", "work");
  expect(await box.tool("kd_check", { changed: true })).toMatchObject({ code: 0, checked: 0 });
  expect(places(await box.tool("kd_check", { base: "start", path: "src" }))).toEqual(expected);
  expect((await box.tool("kd_check", { base: "--output=x" })).error.message).toContain("no commit in common");
});

test("changed= reports what a change caused on a line that it left alone", async () => {
  const query = '        BusinessDataServiceHelper.loadSingle(id, "bd_unit", "name");';
  const opened = '        DataSet rows = QueryServiceHelper.queryDataSet("k", "bd_unit", "id", null, null);';
  const text = (...lines) => plugin([...lines, QUERY_IN_LOOP].join("\n"));
  const box = await sandbox({ "A.java": text(query), "B.java": text(opened, "rows.close();") }, { git: true });
  box.write("A.java", text("for (Long id : ids) {", query, "}"));
  box.write("B.java", text(opened));
  const { findings } = await box.tool("kd_check", { changed: true });
  expect(findings).toMatchObject([
    { path: "A.java", line: 6, rule: "query-in-loop" },
    { path: "B.java", line: 5, rule: "dataset-not-closed" },
  ]);
});

test.skipIf(!(await optionalProgram("svnadmin")))("changed= works in a Subversion working copy", async () => {
  const box = await sandbox({ "src/旧@A.java": LEGACY, "src/Same.java": LEGACY });
  const run = (program, ...args) => execFileSync(program, args, { cwd: box.dir, env: box.env });
  run("svnadmin", "create", "../repository");
  run("svn", "checkout", pathToFileURL(box.at("../repository")).href, ".");
  run("svn", "add", "src");
  run("svn", "commit", "--username", "test", "-m", "start");
  box.write("src/旧@A.java", EDITED);
  box.write("new/New.java", LEGACY);
  expect(places(await box.tool("kd_check", { changed: true }))).toEqual(["new/New.java:5", "src/旧@A.java:6"]);
});

async function resultOf(files, ...calls) {
  const box = await sandbox(files);
  box.model.reply(...calls);
  expect((await box.run("--allow", "write", "go")).outcomes().at(-1)).toBe("done");
  return box.model.requests.at(-1).messages.at(-1).content;
}

test("an edit comes back with the findings on its own lines, and not the old ones", async () => {
  const result = await resultOf(
    { "A.java": LEGACY },
    use("read", { path: "A.java" }),
    editOf("A.java", "        // more", NEW_FAULT),
  );
  expect(result).toContain("A.java:6:28: error destructive-ddl");
  expect(result).not.toContain("query-in-loop");
});

test.each([
  ["the first plugin of an empty project", {}, "A.java", LEGACY, true],
  ["a file that does not parse", { "Old.java": LEGACY }, "A.java", "class A {", true],
  [
    "Java that has nothing to do with Kingdee",
    {},
    "A.java",
    "class A { void f(Exception e) { e.printStackTrace(); } }",
    false,
  ],
  ["a build script in a Kingdee project", { "Old.java": LEGACY }, "build.py", 'print(f"{1}")', false],
])("writing %s", async (_, files, path, content, isRemarkedOn) => {
  expect((await resultOf(files, use("write", { path, content }))).includes("kd_check")).toBe(isRemarkedOn);
});

test("in a run, an error on a changed line blocks the gate until it is mended, and an old one does not", async () => {
  const box = await sandbox({ "A.java": LEGACY, "kcode.jsonc": '{"kingdee": {"product": "cangqiong"}}' });
  const status = async () => (await box.run("/kd status")).data;
  const blockers = async () => (await status()).blockers.filter(({ code }) => code === "check_failed");
  for (const line of ["/kd quick tidy the comment", "/kd next", "/kd doc plan ## Files\n- A.java", "/kd next"])
    await box.run(line);
  expect(await status()).toMatchObject({ phase: "execute" });

  box.write("A.java", EDITED);
  expect(await blockers()).toMatchObject([
    { code: "check_failed", message: expect.stringContaining("A.java:6: destructive-ddl") },
  ]);
  box.write("A.java", LEGACY.replace("// more", "int a = ;"));
  expect(await blockers()).toMatchObject([{ message: expect.stringContaining("syntax error") }]);
  box.write("A.java", LEGACY.replace("more", "tidy"));
  expect(await blockers()).toEqual([]);
  await box.tool("kd_check", { path: "A.java" });
  expect(box.everything((await status()).folder)).toContain("A.java:5:55: error query-in-loop");

  box.write("A.java", LEGACY.replace("        // more", `${NEW_FAULT} // kd-check-ignore destructive-ddl`));
  await box.run("/kd verify 0 read it");
  expect((await box.run("/kd done")).ended.status).toBe("ok");
  expect(box.everything((await status()).folder)).toContain("Suppressed by a comment: A.java:6: destructive-ddl");
});
