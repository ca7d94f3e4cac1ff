import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { obj, str } from "../../src/core/schema.ts";
import { mentionsPath } from "../../src/tools/permission/free-reads.ts";
import { findPrefix, isCoveredBy } from "../../src/tools/permission/prefixes.ts";
import { foldPath } from "../../src/workspace/platform.ts";
import { scratch } from "../support/folder.ts";
import { converse } from "./support.ts";

const needing = (name, need) => ({
  name,
  description: "",
  parameters: obj({ sql: str() }),
  effect: "execute",
  needs: () => [need],
  run: async () => ({ text: "ran" }),
});
const QUERY = needing("db_query", { kind: "external", tool: "db_query" });
const BUILD = needing("kd_build", { kind: "build", command: "ls" });
const values = (question) => question.options.map(({ value }) => value);

test.each([
  [[], []],
  [["write"], ["write"]],
  [["shell"], ["bash", "build"]],
  [["mcp", "plan"], ["external"]],
])("with nobody to ask, --allow %j permits %j", async (allow, permitted) => {
  const { call, bash } = await converse(scratch({ ".env": "A=1", "../outside.txt": "x" }), { allow });
  const outcomes = {
    write: await call("write", { path: "a.txt", content: "x" }),
    instructions: await call("write", { path: "sub/AGENTS.md", content: "x" }, { approved: true }),
    bash: await bash("touch b"),
    build: await call(BUILD, { sql: "" }),
    external: await call(QUERY, { sql: "" }),
    secret: await call("read", { path: ".env" }),
    searchedSecret: await call("grep", { pattern: "A", path: ".env" }),
    outside: await call("read", { path: "../outside.txt" }),
  };
  expect(Object.keys(outcomes).filter((key) => outcomes[key].end !== "not_allowed")).toEqual(permitted);
});

test("what the user typed or approved needs no further yes", async () => {
  const { call, bash } = await converse(scratch());
  expect((await call("write", { path: "a.txt", content: "x" }, { approved: true })).end).toBe("done");
  expect((await bash("touch b", { origin: "user" })).end).toBe("done");
  expect((await bash("touch c", { origin: "kcode" })).end).toBe("not_allowed");
});

test("an approval shows the diff, names the sub-agent, and passes a typed reason on", async () => {
  const { call, questions, has } = await converse(scratch(), { answers: ["use b.txt", "no", undefined] });
  const write = () => call("write", { path: "a.txt", content: "new\n" }, { agent: "coder" });
  expect(await write()).toMatchObject({ end: "not_allowed", text: expect.stringContaining("use b.txt") });
  expect([(await write()).end, (await write()).end, has("a.txt")]).toEqual(["not_allowed", "not_allowed", false]);
  expect(questions[0].title.en).toBe("Allow the sub-agent coder to change a.txt?");
  expect(questions[0].body.text).toBe("--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1,1 @@\n+new\n");
});

test.each([
  [{ "a.txt": "one" }, "stale_read"],
  [{}, "not_read"],
])("a save while the prompt is open is kept (%j)", async (files, reason) => {
  const folder = scratch(files);
  const saveThenAgree = () => {
    folder.write("a.txt", "the user's");
    return "once";
  };
  const { change, read } = await converse(folder, { answers: [saveThenAgree] });
  expect([(await change("a.txt", "two")).end, read("a.txt")]).toEqual([reason, "the user's"]);
});

test.each([
  ["once", 2, "not_allowed"],
  ["conversation", 1, "not_allowed"],
  ["project", 1, "done"],
])("a yes for %s", async (scope, asked, later) => {
  const folder = scratch();
  const first = await converse(folder, { answers: [scope, scope] });
  for (const path of ["a", "b"]) await first.change(path, "x");
  expect(first.questions).toHaveLength(asked);
  expect((await (await converse(folder)).change("c", "x")).end).toBe(later);
});

test("a standing yes for edits leaves out instructions and secrets", async () => {
  const { call, questions } = await converse(scratch(), { answers: ["project", "once", "once"] });
  for (const path of ["a", ".claude/commands/x.md", "prod.env"]) await call("write", { path, content: "x" });
  expect(questions.map(values)).toEqual([
    ["once", "conversation", "project", "no"],
    ["once", "no"],
    ["once", "no"],
  ]);
});

test("a prefix is held against every command of a line", async () => {
  const folder = scratch({ "t.mjs": "console.log(process.argv.slice(2).join())", "other.mjs": "" });
  await (await converse(folder, { answers: ["project"] })).bash("node t.mjs one | head -1");
  const { bash } = await converse(folder);
  expect((await bash(`ls && node t.mjs "a b" 'c' 2>&1 | tail -1`)).text).toMatch(/a b,c$/);
  for (const command of [
    "node other.mjs",
    "node t.mjs; touch x",
    "node t.mjs | sh",
    "node t.mjs $(touch x)",
    "node t.mjs > x",
    "node t.mjs\ntouch x",
    "NODE_OPTIONS=--version node t.mjs",
    "node t.mjs && cat .env",
    "cd .. && node t.mjs",
    "node t.mjs && cat *",
  ]) {
    expect((await bash(command)).end, command).toBe("not_allowed");
  }
});

test.each([
  ["npm test -- --watch", "npm test"],
  ["npm run build --silent", "npm run build"],
  ["mvn -q -pl scm clean test -Dtest=A", "mvn clean test"],
  ["./gradlew :scm:test --tests A", "./gradlew test"],
  ["pnpm --filter web run lint", "pnpm run lint"],
  ["git --no-pager grep -ni -e a -- src", "git grep"],
  [".\\gradlew.bat build", ".\\gradlew.bat build"],
  ["python3 -m pytest -x", "python3 -m pytest"],
  ["javac -d out A.java", "javac"],
  ...[
    "bash -c x",
    "python -c x",
    "node",
    "npm exec x",
    "npm run",
    "git -c a=b commit",
    "git show HEAD",
    "git grep -nOsh a",
    "git grep --no-index a",
    "mvn -q exec:java",
    "env ls",
    "sudo ls",
    "rm a",
  ].map((line) => [line, undefined]),
])("the prefix offered for %s is %s", (line, prefix) => {
  expect(findPrefix(line.split(" "))?.join(" ")).toBe(prefix);
});

test.each([
  ["mvn test", "mvn -B -pl other -am test -Dtest=B", true],
  ["mvn -q test", "mvn test", true],
  ["mvn test", "mvn test deploy", false],
  ["mvn test", "mvn -s other.xml test", false],
  ["gradle test", "gradle -I other.gradle test", false],
  ["git grep", "git grep --open-files-in-pager=sh a", false],
  ["npm run build", "npm run deploy", false],
])("a yes for %s covers %s: %s", (prefix, line, covered) => {
  expect(isCoveredBy(prefix.split(" "), line.split(" "))).toBe(covered);
});

test("a yes for git commit covers a message in a here-document, which arrives unchanged", async () => {
  const folder = scratch({}, { git: true });
  folder.write("../home/.gitconfig", "[user]\nname = a\nemail = a@example.com\n");
  await (await converse(folder, { answers: ["project"] })).bash("git commit -q --allow-empty -m first");
  const { bash, git, has } = await converse(folder);
  const message = `It's "采购" (1)\n\n$(touch x) \`touch x\` <<EOF`;
  for (const command of [
    `git commit -q --allow-empty -m "$(cat <<'EOF'\n${message}\nEOF\n)" && git status`,
    `git commit -q --allow-empty -F - <<'EOF' && git status\n${message}\nEOF`,
    `cat <<"END" | git commit -q --allow-empty -F -\n${message}\nEND\ngit status`,
  ]) {
    expect([(await bash(command)).end, git("log", "-1", "--format=%B").trim()], command).toEqual(["done", message]);
  }
  for (const command of [
    "git commit -F - <<EOF\n$(touch x)\nEOF",
    "git commit -F - <<'EOF'\na\nEOF\ntouch x\nEOF",
    "git commit -F - <<'EOF' > x\na\nEOF",
    `git commit -m "$(cat <<'EOF'\na\nEOF\ntouch x\nEOF\n)"`,
    `git commit -m "$(sh <<'EOF'\ntouch x\nEOF\n)"`,
  ]) {
    expect((await bash(command)).end, command).toBe("not_allowed");
  }
  expect(has("x")).toBe(false);
});

test("a line with no safe prefix is granted exactly, and one with a password only once", async () => {
  const { bash, questions } = await converse(scratch(), { answers: ["conversation", "no", "no"] });
  for (const command of ["echo 1 > a", "echo 1 > a", "echo 1 > a b", "mysql --password=hunter2"]) await bash(command);
  expect(questions.map(({ body }) => body.text)).toEqual(["echo 1 > a", "echo 1 > a b", "mysql --password=hunter2"]);
  expect(values(questions[2]).filter((value) => value !== "sandbox")).toEqual(["once", "no"]);
});

test("/permissions lists and revokes", async () => {
  const { call, change, slash, questions, project, read } = await converse(scratch(), {
    answers: ["project", "conversation"],
  });
  await call(QUERY, { sql: "select 1" });
  await change("a", "x");
  expect(questions[0].body.text).toContain("select 1");
  expect(JSON.parse(read(join(project.stateDir, "permissions.json")))).toEqual({
    formatVersion: 1,
    grants: [{ kind: "external", tool: "db_query" }],
  });
  expect((await slash("permissions")).text).toMatch(
    /^1\. the tool db_query \(this project\)\n2\. edits .*\(this conversation\)/,
  );
  await expect(slash("permissions", "revoke 3")).rejects.toMatchObject({ reason: "invalid_call" });
  expect((await slash("permissions", "revoke 1")).data.grants).toEqual([{ kind: "edits", scope: "conversation" }]);
  expect((await call(QUERY, { sql: "" })).end).toBe("not_allowed");
  await slash("permissions", "revoke all");
  expect((await change("b", "x")).end).toBe("not_allowed");
});

test("outside the project, reading is free in the SDK, in readRoots and where the user pointed", async () => {
  const paths = [
    "sdk/a",
    "roots/a",
    "my docs/需求.md",
    "logs/day/1",
    "my docs/other",
    "sdk/key.pem",
    "sdk/link",
    "sdk2/a",
  ];
  const folder = scratch(
    Object.fromEntries(paths.filter((path) => path !== "sdk/link").map((path) => [`../${path}`, "x"])),
    { settings: { readRoots: ["../roots"] } },
  );
  symlinkSync(folder.at("../sdk2/a"), folder.at("../sdk/link"));
  const { call, bash, feature, root } = await converse(folder, { sdk: [folder.at("../sdk")] });
  feature.onInput(`请看${root}/my docs/需求.md里的说明 and @../logs/.`);
  const outcomes = await Promise.all(paths.map(async (path) => (await call("read", { path: join(root, path) })).end));
  expect(outcomes).toEqual([...Array(4).fill("done"), ...Array(4).fill("not_allowed")]);
  expect(await Promise.all(paths.map(async (path) => (await bash(`cat '../${path}'`)).end))).toEqual(outcomes);
});

test.each([
  ['see "d:\\My Docs\\需求.docx"', "D:\\My Docs\\需求.docx", true],
  ["文件在D:/docs/a.md。", "D:\\docs\\a.md", true],
  ["\\\\nas\\share\\a.md", "\\\\nas\\share\\a.md", true],
  ["at D:\\docs\\a.cs:12", "D:\\docs\\a.cs", true],
  ["D:\\docs\\a.md", "D:\\docs", false],
  ["D:\\docs\\需求.md", "D:\\docs", false],
  ["D:\\docs2", "D:\\docs", false],
  ["D:\\docs.bak", "D:\\docs", false],
  ["https://host/etc/passwd", "/etc/passwd", false],
])("on Windows, %j names %j: %s", (line, path, expected) => {
  expect(mentionsPath(line, path, (text) => foldPath(text, true))).toBe(expected);
});

test("kcode's own home is not free to read, though it lies in the project", async () => {
  const folder = scratch({ "private/notes": "needle" });
  folder.env.KCODE_HOME = folder.at("private");
  const { call, bash } = await converse(folder);
  expect((await call("read", { path: "private/notes" })).end).toBe("not_allowed");
  expect((await bash("cat private/notes")).end).toBe("not_allowed");
  expect((await call("grep", { pattern: "needle" })).text).toMatch(/^No matches/);
});

test.each([
  ["y", "done"],
  ["Yes", "done"],
  ["是", "done"],
  ["好的。", "done"],
  ["ｙ", "done"],
  ["n", "not_allowed"],
  ["yes, but name it b", "not_allowed"],
  ["是不是写错了", "not_allowed"],
])("typing %j at an approval gives %s, for once", async (typed, end) => {
  const { bash, slash } = await converse(scratch(), { answers: [typed] });
  expect([(await bash("touch a")).end, (await slash("permissions")).data.grants]).toEqual([end, []]);
});
