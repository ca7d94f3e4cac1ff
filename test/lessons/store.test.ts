// The contract of the lesson store: SQLite and PostgreSQL pass the same tests.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openProject } from "../../src/core/project.ts";
import { MASK } from "../../src/core/redact.ts";
import { withoutTwins } from "../../src/lessons/duplicates.ts";
import { validateRecord } from "../../src/lessons/lesson.ts";
import { openLessons } from "../../src/lessons/store.ts";
import { scratch } from "../support/folder.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { INITDB, startPostgres } from "../support/postgres.ts";
import { distinct, FIELD, PROXY, SYMBOL } from "./samples.ts";

let server;
beforeAll(async () => {
  if (INITDB) server = await startPostgres();
});
afterAll(() => server?.stop());

const MANUAL = { origin: "manual" };
const titles = (lessons) => lessons.map(({ title }) => title);
const recalled = async (store, text) => titles(await store.recall(text, [text]));

async function storeOf(dir, env, lessons) {
  mkdirSync(dir, { recursive: true });
  const project = await openProject(dir, env, { lessons });
  const store = await openLessons(project, (problem) => expect.unreachable(problem.en));
  onTestFinished(() => store.close());
  const load = (drafts, options) =>
    store.import(
      drafts.map((draft) => validateRecord(draft, project.redactor)),
      options,
    );
  return Object.assign(store, { load });
}

describe.each(["SQLite", "PostgreSQL"])("%s", (backend) => {
  const it = test.skipIf(backend === "PostgreSQL" && !INITDB);
  const settingsOf = async () => (backend === "SQLite" ? {} : { url: (await server.createDatabase()).url });

  async function setUp(...drafts) {
    const { root, dir, env } = scratch();
    const settings = await settingsOf();
    const store = await storeOf(dir, env, settings);
    const added = [];
    for (const draft of drafts) added.push((await store.add(draft, MANUAL)).lesson);
    return { store, added, dir, inProject: (name) => storeOf(join(root, name), env, settings) };
  }

  it("keeps every field, whatever the text holds", async () => {
    const draft = {
      kind: "api",
      title: 'it\'s "a" title; DROP TABLE lessons',
      problem: "nul \0 and 😀 {a,b}\\",
      wrong: "w",
      fix: "one\n  two",
      tags: ["x", "金蝶"],
      confidence: 0.6,
    };
    const { store, added, dir } = await setUp(draft);
    expect(await store.get(added[0].id)).toMatchObject({ ...draft, project: dir, origin: "manual", shared: false });
  });

  it.each([
    ["校验", FIELD],
    ["读不到字段", FIELD],
    ["购", FIELD],
    ["onPreparePropertys", FIELD],
    ["prepare", FIELD],
    ["onPrep", FIELD],
    ["CustomVal", SYMBOL],
    ["hanging", PROXY],
    ["ＰＲＯＸＹ", PROXY],
    ['"proxy" AND (NEAR* -', PROXY],
    ["why does npm install hang", PROXY],
    ["getcustomvalue", SYMBOL],
  ])("finds %s", async (words, wanted) => {
    const { store } = await setUp(FIELD, PROXY, SYMBOL);
    expect(titles(await store.search(words, { scope: "project" }))).toEqual([wanted.title]);
  });

  it("finds a lesson by its id and by the middle of a name, within the scope", async () => {
    const { store, added, inProject } = await setUp({ ...FIELD, fix: "用 getMainEntityType() 取主实体" }, PROXY);
    const other = await inProject("other");
    for (const words of [added[0].id, "MainEntity"]) {
      expect(titles(await store.search(words, { scope: "project" }))).toEqual([FIELD.title]);
      expect(await other.search(words, { scope: "project" })).toEqual([]);
    }
  });

  it("keeps a lesson whose problem is alike but whose fix is not, and imports none of many such twice", async () => {
    const { store } = await setUp({ ...SYMBOL, problem: "cannot find symbol method isZero()", fix: "Use signum()" });
    const draft = { ...SYMBOL, problem: "cannot find symbol method getText()", fix: "Use getString()" };
    expect((await store.add(draft, MANUAL)).added).toBe(true);
    const many = distinct(40).map(({ fix }) => ({ ...PROXY, fix }));
    expect([(await store.load(many)).length, (await store.load(many)).length]).toEqual([40, 0]);
  });

  it("moves a lesson between projects, and lists them", async () => {
    const { store, dir } = await setUp({ ...FIELD, problem: 'nul \0 and "project":"x"' });
    await store.load([{ ...PROXY, id: "p", project: "D:\\erp" }]);
    expect((await store.projects()).sort()).toEqual([dir, "D:\\erp"]);
    expect(titles(await store.list({ scope: { only: "D:\\erp" } }))).toEqual([PROXY.title]);
    await store.move("p");
    expect(await store.list({ scope: "project" })).toHaveLength(2);
  });

  it("never asks the database for a secret in the words", async () => {
    const { store } = await setUp({ ...PROXY, fix: "build kd2024x9" });
    expect(await store.search("kd2024x9", { scope: "all" })).toHaveLength(1);
    expect(await store.search("Password: kd2024x9", { scope: "all" })).toEqual([]);
  });

  it("ranks a title above a fix, and finds nothing for other words or none", async () => {
    const { store } = await setUp(PROXY, { ...SYMBOL, fix: "It is not the proxy" });
    expect(titles(await store.search("proxy", { scope: "all" }))).toEqual([PROXY.title, SYMBOL.title]);
    for (const words of [
      "kubernetes",
      "",
      "?!",
      "_all",
      "getText",
      "onSave",
      "kubernetes pod eviction behind schedule",
    ])
      expect(await store.search(words, { scope: "all" })).toEqual([]);
  });

  it("ranks one rare word above several that hundreds of lessons have", async () => {
    const { store } = await setUp(PROXY);
    await store.load(distinct(300).map((draft) => ({ ...draft, tags: ["单据字段"] })));
    expect(titles(await store.search("单据字段 proxy", { scope: "all", limit: 1 }))).toEqual([PROXY.title]);
  });

  it("finds an old lesson by words that are each in hundreds of newer ones", async () => {
    const { store } = await setUp({ ...PROXY, fix: "gradle daemon" });
    await store.load(distinct(700).map((draft, n) => ({ ...draft, fix: n % 2 ? "gradle" : "daemon" })));
    expect(titles(await store.search("gradle daemon", { scope: "project", limit: 1 }))).toEqual([PROXY.title]);
  });

  it.each([
    [
      "a title with other punctuation",
      { ...FIELD, title: "采购订单保存校验不生效！", problem: "完全不同的描述" },
      false,
    ],
    ["a reworded problem", { ...FIELD, title: "别的标题", problem: "操作插件中读不到自定义的字段" }, false],
    [
      "other case and one other word",
      { ...PROXY, title: "Another", problem: "NPM install hangs behind the company proxy" },
      false,
    ],
    ["half a title", { ...FIELD, title: "采购订单审核时间过长", problem: "审核插件里查询了整张表" }, true],
  ])("%s, a thousand lessons later", async (_, draft, added) => {
    const { store } = await setUp(FIELD, PROXY);
    expect(await store.load(distinct(1000))).toHaveLength(1000);
    expect((await store.add(draft, MANUAL)).added).toBe(added);
    expect(await store.count()).toBe(1002 + Number(added));
  });

  it("imports no near-duplicate of the store or of the same file, and never overwrites an id", async () => {
    const { store, added } = await setUp(FIELD);
    expect(
      await store.load([
        { ...FIELD, title: "x" },
        { ...PROXY, id: added[0].id },
        { ...PROXY, title: "y" },
      ]),
    ).toHaveLength(1);
    expect(titles(await store.list({ scope: "all" }))).toEqual([PROXY.title, FIELD.title]);
    expect((await store.get(added[0].id)).title).toBe(FIELD.title);
  });

  it.each(["add", "import"])("keeps each project's wording of one lesson to that project, by %s", async (how) => {
    const { store, added, inProject } = await setUp(SYMBOL);
    const other = await inProject("other");
    const draft = { ...SYMBOL, fix: "Call getCustomVaule too" };
    for (const _again of [1, 2])
      await (how === "add" ? other.add(draft, MANUAL) : other.load([draft], { confirmed: true }));
    const recalledBy = (each) => each.recall(SYMBOL.problem, []);
    expect(await recalledBy(other)).toMatchObject([{ fix: draft.fix, twinOf: added[0].id }]);
    expect(await recalledBy(store)).toMatchObject([{ fix: SYMBOL.fix }]);
    expect(await store.update(added[0].id, { fix: "Edited" })).toMatchObject({ fix: "Edited" });
    expect((await (await inProject("third")).add(draft, { ...MANUAL, shared: true })).added).toBe(false);
  });

  it("shows twins once, until an edit parts them, and lets either's fix be edited", async () => {
    const { store, added, inProject } = await setUp(SYMBOL);
    const other = await inProject("other");
    const { lesson: twin } = await other.add(SYMBOL, MANUAL);
    const shown = async () => titles(withoutTwins(await store.list({ scope: "all" }), store.isInProject)).sort();
    await store.share(added[0].id);
    await other.update(twin.id, { fix: `${SYMBOL.fix} too` });
    expect(await shown()).toEqual([SYMBOL.title]);
    await store.update(added[0].id, PROXY);
    expect(await shown()).toEqual([SYMBOL.title, PROXY.title]);
  });

  it("keeps a lesson from other projects' models until it is shared", async () => {
    const { store, added, inProject } = await setUp(SYMBOL);
    const other = await inProject("other");
    const reach = async () =>
      [
        await recalled(other, SYMBOL.problem),
        await other.search("symbol", { scope: "project" }),
        await other.list({ scope: "project" }),
      ].map(({ length }) => length);
    expect(await reach()).toEqual([0, 0, 0]);
    expect(await other.search("symbol", { scope: "all" })).toHaveLength(1);
    await store.share(added[0].id);
    expect(await reach()).toEqual([1, 1, 1]);
    await store.share(added[0].id, false);
    expect(await reach()).toEqual([0, 0, 0]);
  });

  it("recalls an imported lesson only once it is confirmed, whatever its file says", async () => {
    const { store } = await setUp();
    await store.load([{ ...SYMBOL, id: "s1", confirmed: true, imported: false }]);
    expect(await store.search("symbol", { scope: "project" })).toHaveLength(1);
    expect(await recalled(store, SYMBOL.problem)).toEqual([]);
    await store.confirm("s1");
    expect(await recalled(store, SYMBOL.problem)).toEqual([SYMBOL.title]);
  });

  it("edits, pages and removes, and its index follows", async () => {
    const { store, added } = await setUp(FIELD, PROXY, SYMBOL);
    await store.update(added[1].id, { fix: "use a mirror, password: hunter2!" });
    expect(await store.search("HTTPS", { scope: "all" })).toEqual([]);
    expect(await store.search("mirror", { scope: "all" })).toMatchObject([
      { id: added[1].id, fix: `use a mirror, password: ${MASK}` },
    ]);
    await expect(store.update(added[1].id, FIELD)).rejects.toThrow(added[0].id);
    expect(titles(await store.list({ scope: "all", limit: 2 }))).toEqual([PROXY.title, SYMBOL.title]);
    await store.remove(added[0].id);
    await expect(store.remove(added[0].id)).rejects.toMatchObject({ reason: "not_found" });
    expect(await store.search("校验", { scope: "all" })).toEqual([]);
    expect((await store.add(FIELD, MANUAL)).added).toBe(true);
  });

  it("takes the same lesson once from connections that add it at the same moment", async () => {
    const { store, inProject } = await setUp();
    const stores = [store, store, await inProject("a"), await inProject("b")];
    const results = await Promise.all(stores.map((each) => each.add(FIELD, { ...MANUAL, shared: true })));
    expect(results.filter(({ added }) => added)).toHaveLength(1);
  });

  const addArguments = ({ title, problem, fix }) => [
    "lessons",
    "add",
    "--title",
    title,
    "--problem",
    problem,
    "--fix",
    fix,
  ];

  it("takes lessons from twelve processes that all make the store at once", async () => {
    const box = await sandbox({}, { settings: { lessons: await settingsOf() } });
    const runs = await Promise.all(distinct(12).map((draft) => box.kcode(...addArguments(draft))));
    expect(runs.map(({ stderr }) => stderr).join("")).toBe("");
    expect((await box.json("lessons", "list")).lessons).toHaveLength(12);
  });

  it("loses no acknowledged lesson to kill -9, of its writer or of one in the middle of a write", async () => {
    const [first, second, ...many] = distinct(9000);
    const file = many.map((draft) => JSON.stringify(draft)).join("\n");
    const settings = await settingsOf();
    const box = await sandbox({ "many.jsonl": file }, { settings: { lessons: settings } });
    const writer = box.start(...addArguments(first));
    writer.child.stdout.once("data", () => writer.child.kill("SIGKILL"));
    await writer.finished();
    const store = await storeOf(box.dir, box.env, settings);
    const importer = box.start("lessons", "import", "many.jsonl");
    await eventually(async () => (await store.count()) > 1);
    importer.child.kill("SIGKILL");
    await importer.finished();
    expect(await store.count()).toBeLessThan(many.length);
    expect((await store.add(second, MANUAL)).added).toBe(true);
    for (const { title } of [first, second]) expect(titles(await store.search(title, { scope: "all" }))[0]).toBe(title);
  });
});

describe.skipIf(!INITDB)("a team", () => {
  async function teammate(url, remote) {
    const { dir, env, git } = scratch({}, { git: true });
    git("remote", "add", "origin", remote);
    return storeOf(dir, env, { url });
  }

  test("shares a project between clones, and recalls another's lesson only once it is confirmed", async () => {
    const { url } = await server.createDatabase();
    const author = await teammate(url, "https://me:token12345@git.example.com/Team/erp.git");
    const reader = await teammate(url, "git@git.example.com:team/erp");
    const outsider = await teammate(url, "git@git.example.com:team/shop.git");
    const { lesson } = await author.add(SYMBOL, MANUAL);
    const recalls = () =>
      Promise.all([author, reader, outsider].map(async (store) => (await recalled(store, SYMBOL.problem)).length));
    expect(lesson.project).toBe("git.example.com/team/erp");
    expect(await reader.search("symbol", { scope: "project" })).toHaveLength(1);
    expect(await recalls()).toEqual([1, 0, 0]);
    await reader.confirm(lesson.id);
    expect(await recalls()).toEqual([1, 1, 0]);
    await author.update(lesson.id, { fix: "Something that nobody else has read" });
    expect(await recalls()).toEqual([1, 0, 0]);
  });

  test("a store in a newer format is left alone", async () => {
    const { url, query } = await server.createDatabase();
    await teammate(url, "x");
    await query("UPDATE kcode_lessons_format SET version = 99");
    await expect(teammate(url, "x")).rejects.toMatchObject({ reason: "damaged_state" });
  });
});
