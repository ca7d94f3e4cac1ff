// stored.zip holds, byte for byte, a sample of every format that kcode 0.3.0 writes. Never write it again: where a test
// here fails, a format has changed and needs a migration.
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeSecret } from "../../../src/core/keychain.ts";
import { LoginStore } from "../../../src/mcp/oauth/store.ts";
import { openPanel } from "../../panel/panel.ts";
import { session } from "../../supervisor/agents/transcripts.ts";
import { sandbox } from "../../support/kcode.ts";
import { canStartKeychain, startKeychain } from "../../support/keychain.ts";
import { scriptedModel, use } from "../../support/model.ts";
import { INITDB, startPostgres } from "../../support/postgres.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";

const STORED = unzipSync(readFileSync(join(import.meta.dirname, "stored.zip")));
const readStored = (name) => Buffer.from(STORED[name]).toString();
const findStored = (pattern) => Object.keys(STORED).find((name) => pattern.test(name));

/** Where and when the sample was made. */
const MADE = JSON.parse(readStored("made.json"));
const DONE = findStored(/delivery\.json$/).split("/")[2];
const LESSON = { title: "插件 jar 要放到 lib/cus", fix: "把 jar 放到 lib/cus 再重启" };

/** These name the project's path, which is another one in each test. */
const NAMES_THE_PROJECT = /^home\/(?:hook-checks\.json|writing\/)/;
const LARGEST_PID = 2 ** 22;

const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

function relocate(name, box) {
  if (NAMES_THE_PROJECT.test(name)) return readStored(name).replace(MADE.root, box.root);
  // The process that wrote it has ended, and another may have its id by now.
  if (name.includes("pending-lessons")) return readStored(name).replace(/"pid":\d+/, `"pid":${LARGEST_PID + 1}`);
  return STORED[name];
}

async function restore() {
  const box = await sandbox();
  const addUrl = `${box.model.url}/lessons`;
  const folders = {
    project: box.dir,
    state: join(box.home, "projects", `${basename(box.dir)}-${digest(box.dir)}`),
    outbox: join(box.home, "lessons/outbox", digest(addUrl)),
  };
  for (const name of Object.keys(STORED)) {
    const [top, ...rest] = name.split("/");
    box.write(join(folders[top] ?? join(box.root, top), ...rest), relocate(name, box));
  }
  const set = (settings) => box.write("../home/kcode.jsonc", JSON.stringify(settings));
  return { ...box, ...folders, addUrl, set };
}

/** Inputs and other agents' steps expire, so this sets the clock to just after they were stored. */
function turnBackClock(box) {
  const shift = Date.parse(MADE.at) - Date.now();
  box.write("../clock.cjs", `const { now } = Date; Date.now = () => now() + ${shift};`);
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.at("../clock.cjs"))}`;
}

async function fireHook(box, event) {
  const hook = box.start("hooks", "run", "claude");
  hook.child.stdin.end(JSON.stringify({ cwd: box.dir, ...event }));
  return (await hook.finished()).stdout;
}

async function expectTheLesson(box) {
  expect((await box.json("lessons", "search", "插件的 jar 应该放哪个目录")).lessons).toMatchObject([LESSON]);
}

test("a paused run keeps its approval, its proof and its snapshots", async () => {
  const box = await restore();
  // A proof holds only for the files that it saw, so what was changed after it is taken back.
  box.write("notes.md", "one\n");
  for (const path of ["build.log", "linked.txt"]) rmSync(box.at(path));
  expect((await box.run("/kd status")).data).toMatchObject({
    title: "make total() multiply",
    files: ["src/price.mjs"],
    proof: { verdict: "proved" },
  });
  expect((await box.run("/kd diff")).data.diff).toMatch(/^-.*price \+ count;\n\+.*price \* count;/m);
});

test("a delivery shows in the panel, with its report and its diff", async () => {
  const { url } = await openPanel(await restore());
  const get = async (path) => (await fetch(new URL(`api/${path}`, url))).json();
  expect((await get("runs")).runs).toMatchObject([{ id: DONE, title: "lower the tax rate" }]);
  const { report, files } = await get(`runs/${DONE}`);
  expect(JSON.stringify(report)).toContain("Proved");
  expect(files[0].rows).toContainEqual(expect.objectContaining({ kind: "added" }));
  expect(await get("findings?conversation=claude:looping")).toMatchObject([{ kind: "loop" }]);
});

test("a conversation goes on with its history, and its masks keep their numbers", async () => {
  const box = await restore();
  const path = Object.keys(STORED).find(
    (name) => /conversations.*jsonl$/.test(name) && /更新笔记/.test(readStored(name)),
  );
  const [mask] = readStored(path).match(/\[kcode:masked:\d+\]/);
  const chat = box.converse();
  await chat.send(`/resume ${basename(path, ".jsonl")}`);

  await chat.send("/undo");
  expect([box.read("notes.md"), box.has("build.log")]).toEqual(["one\n", false]);

  box.model.reply(use("read", { path: "app.properties" }));
  await chat.send("go on");
  expect(box.model.shown()).toContain("笔记已更新。");
  expect(box.model.shown(-1, "tool").split(mask)).toHaveLength(3);
});

test("the up key brings back the last input", async () => {
  const box = await restore();
  turnBackClock(box);
  const terminal = await openTerminal(box);
  await vi.waitFor(() => {
    terminal.press(KEY.up);
    expect(terminal.visible()).toContain("更新笔记");
  }, 60_000);
});

test("a summary is resumed, and the ledger and the record of authorship keep their lines", async () => {
  const box = await restore();
  const chat = box.converse("--allow", "write");
  await chat.send(`/resume ${basename(findStored(/summaries/), ".json")}`);
  box.model.reply(use("write", { path: "new.txt", content: "x" }));
  await chat.send("go on");
  expect(box.model.shown()).toContain("他们讨论了采购订单的校验。");
  for (const name of [findStored(/ledger/), "state/authorship.jsonl"]) {
    expect(box.read(name.replace("state", box.state))).toContain(readStored(name));
  }
});

test("trust and a standing yes hold", async () => {
  const box = await restore();
  box.write("../manuals/a.txt", "a trusted read root");
  box.model.reply(
    use("read", { path: "../manuals/a.txt" }),
    use("bash", { command: "echo 1 > build.log" }),
    use("bash", { command: "echo 2 > build.log" }),
  );
  expect((await box.run("go")).outcomes()).toEqual(["done", "done", "not_allowed"]);
});

test("a file that a kill left half written is put back", async () => {
  const box = await restore();
  expect(box.read("linked.txt")).toBe("NEW!text");
  box.model.reply(use("read", { path: "linked.txt" }));
  await box.run("go");
  expect(box.read("linked.txt")).toBe("old text");
});

test("the catalogues answer without their sources", async () => {
  const box = await restore();
  const show = async (...args) => (await box.kcode("tool", ...args)).stdout;
  expect(await show("kd_table", "table=t_demo_stock")).toMatch(/fid.*主键.*bigint.*fonhand.*现存量.*numeric/s);
  expect(await show("kd_cosmic_metadata", "form=采购订单", "sql=true")).toContain("t_pm_purorderbillentry.fprice");
});

test("lessons in SQLite", async () => expectTheLesson(await restore()));

test.skipIf(!INITDB)("lessons in PostgreSQL", async () => {
  const [box, server] = await Promise.all([restore(), startPostgres()]);
  onTestFinished(server.stop);
  // Lines that begin with a backslash are for psql alone.
  await server.query(readStored("postgres.sql").replace(/^\\.*/gm, ""));
  box.set({ lessons: { url: server.url } });
  await expectTheLesson(box);
});

test("lessons in an export", async () => {
  const box = await sandbox({ "old.jsonl": STORED["lessons.jsonl"] }, { settings: { lessons: { project: "sample" } } });
  await box.kcode("lessons", "import", "old.jsonl", "--confirm");
  await expectTheLesson(box);
});

test("a lesson in the outbox is sent", async () => {
  const box = await restore();
  box.set({ lessons: { addUrl: box.addUrl } });
  expect(await box.json("lessons", "sync")).toMatchObject({ sent: 1, waiting: 0 });
  expect(box.model.requests).toMatchObject([{ title: "Port in use" }]);
});

test("a promised lesson is written", async () => {
  const box = await restore();
  const side = await scriptedModel();
  onTestFinished(side.close);
  const lesson = { title: "分录字段未加载", problem: "取不到分录字段", fix: "在 onPreparePropertys 中声明字段" };
  side.reply(JSON.stringify({ worth: true, ...lesson }));
  box.set({ supervisor: { scan: { enabled: false }, frustration: false } });
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: side.url });
  await box.run("hello");
  expect(side.shown(0)).toContain("分录字段要先声明");
  expect((await box.json("lessons", "search", "onPreparePropertys")).lessons).toMatchObject([lesson]);
});

test("another agent's two failures still count towards a loop", async () => {
  const box = await restore();
  turnBackClock(box);
  const reply = await fireHook(box, {
    hook_event_name: "PostToolUseFailure",
    session_id: "twice",
    tool_name: "Bash",
    tool_input: { command: "make" },
    error: "Exit code 1\nerror: 找不到符号 getCustomValue",
  });
  expect(reply).toContain("in a loop");
});

test("the check for another agent's changes is still run", async () => {
  const box = await restore();
  box.git("init", "-q");
  box.git("add", "-A");
  box.git("commit", "-qm", "start");
  await fireHook(box, { hook_event_name: "UserPromptSubmit", session_id: "new", prompt: "go" });
  box.write("src/price.mjs", "export const total = () => 0;\n");
  expect(await fireHook(box, { hook_event_name: "Stop", session_id: "new" })).toContain("node test/price.test.mjs");
});

test("the collector goes on from its cursor", async () => {
  const box = await restore();
  const path = findStored(/^home\/\.pi\//);
  const later = session("pi", { ...box, home: box.at("../later") });
  const { path: laterPath } = later.user("second-question").answer("second-answer");
  box.write(`../${path}`, readStored(path) + box.read(laterPath));
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply('{"worth": false}');
  await box.kcode("collect", "--once", "--session-id", "one");
  expect(box.model.shown().match(/\w+-(question|answer)/g)).toEqual(["second-question", "second-answer"]);
});

test.skipIf(!canStartKeychain)("a kept key and a server's login are found through the keychain", async () => {
  const box = await restore();
  await startKeychain(box);
  vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", box.env.DBUS_SESSION_BUS_ADDRESS);
  onTestFinished(() => void vi.unstubAllEnvs());

  const { origin } = new URL(box.model.url);
  box.write("../home/keychain.json", readStored("home/keychain.json").replace(MADE.endpoint, origin));
  await writeSecret(origin, "typed-key-5e81c07a");
  delete box.env.KCODE_API_KEY;
  await box.run("hello");
  expect(box.model.requests[0].headers.authorization).toBe("Bearer typed-key-5e81c07a");

  // A login is named for the home folder and the server.
  const url = "https://wiki.example/mcp";
  const id = digest(`${box.home}\n${url}`);
  box.write(`../home/logins/${id}.json`, STORED[findStored(/logins/)]);
  await writeSecret(`mcp wiki.example ${id}`, readStored("keychain/login-key"));
  const login = await new LoginStore(await box.open(), url).read();
  expect(login.tokens.access_token).toBe("sample-access-token");
});
