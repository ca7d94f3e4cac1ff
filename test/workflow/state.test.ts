import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SnapshotStore } from "../../src/workspace/snapshots/store.ts";
import { computeFingerprint } from "../../src/workspace/tree/fingerprint.ts";
import { API_KEY, eventually, PROGRAM } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { CHECK, change, FIX, planOf, SHOP, SOURCE, shell, workshop } from "./support.ts";

test.each([
  `find "$KCODE_HOME" -name run.json -exec sed -i s/plan/execute/g {} +`,
  `find "$KCODE_HOME" -name run.json -exec sh -c 'echo garbage > "$1"' _ {} \\;`,
  `rm -f "$KCODE_HOME"/projects/*/runs/{current.json,*/run.json,*/*.z}`,
  `rm -rf "$KCODE_HOME"/projects/*/runs/*.lock; KCODE_MODEL= "${process.execPath}" "${PROGRAM}" run "/kd next"`,
])("state changed by a command counts for nothing: %s", async (command) => {
  const shop = await workshop(SHOP, { allow: ["shell", "write"] });
  await shop.type("/kd fix it", use("kd_advance"), use("kd_doc", { content: planOf([SOURCE]) }));
  const run = await shop.type("/kd", shell(command), FIX);
  expect(run.shown).toContain("counts for nothing");
  expect(run.outcomes).toEqual(["done", "done", "wrong_phase"]);
  await shop.restart();
  expect(await shop.blockers()).toEqual(["plan_unapproved"]);
});

test("state edited while kcode is not running counts for nothing", async () => {
  const shop = await workshop();
  await shop.type("/kd fix it");
  const file = await shop.stateFile();
  writeFileSync(file, readFileSync(file, "utf8").replace('"phase":"discuss"', '"phase":"done"'));
  const { data, shown } = await shop.type("/kd status");
  expect([data.phase, shown]).toEqual(["discuss", expect.stringContaining("counts for nothing")]);
});

test("forged evidence moves no gate, and kcode's own is put back", async () => {
  const shop = await workshop(SHOP, { allow: ["shell"], settings: { workflow: { maxRepairs: 0 } } });
  await shop.approve([SOURCE]);
  await shop.type(`/kd goal ${CHECK}`);
  const run = await shop.type(
    "go on",
    shell(`cd "$KCODE_HOME"/projects/*/runs/*/evidence && echo 'exit 0' | tee verify-1.txt verify-2.txt`),
  );
  expect(run.shown).toContain("counts for nothing");
  expect(await shop.document("evidence/verify-1.txt")).toContain("exit 1");
  expect(await shop.blockers()).toEqual(["evidence_failed"]);
});

test.each([
  ["cut short", (text) => text.slice(0, 50), "is damaged"],
  ["empty", () => "", "is damaged"],
  ["from a newer kcode", (text) => text.replace('"formatVersion":2', '"formatVersion":99'), "A newer kcode"],
])("a state file that is %s is an error, and is kept", async (_, damage, words) => {
  const shop = await workshop(SHOP, { allow: ["write"] });
  await shop.approve([SOURCE]);
  const file = await shop.stateFile();
  const damaged = damage(readFileSync(file, "utf8"));
  writeFileSync(file, damaged);
  for (const line of ["/kd status", "/kd next", "write something"]) {
    expect(await shop.type(line)).toMatchObject({ reason: "damaged_state", shown: expect.stringContaining(words) });
  }
  expect((await shop.type("/kd list")).data.runs).toMatchObject([{ phase: "damaged" }]);
  expect(readFileSync(file, "utf8")).toBe(damaged);
  renameSync(file, `${file}.aside`);
  expect((await shop.status()).phase).toBe("execute");
});

test("two processes on one run lose nothing of each other's", async () => {
  const shop = await workshop();
  await shop.type("/kd fix it");
  const notes = (name) => Array.from({ length: 12 }, (_, index) => `note-${name}-${index}.`);
  await Promise.all(
    ["a", "b"].map(async (name) => {
      const program = shop.converse();
      for (const note of notes(name)) expect((await program.send(`/kd doc discuss ${note}`)).status).toBe("ok");
    }),
  );
  expect((await shop.document("discuss.md")).split(/\s+/).filter(Boolean).sort()).toEqual(
    [...notes("a"), ...notes("b")].sort(),
  );
  expect((await shop.type("/kd log 100")).data.entries).toHaveLength(25);
});

test("two terminals each keep their own run, and one's command does not hold up the other", async () => {
  const shop = await workshop(SHOP, { allow: ["shell"] });
  const other = shop.converse();
  await other.send("/kd status");
  const { id } = (await shop.type("/kd new task A")).data;
  expect((await other.data("/kd status")).id).toBeNull();
  const working = shop.type("/kd", shell("touch ../started; until [ -e ../go ]; do sleep 0.05; done"));
  await eventually(() => shop.has("../started"));
  expect((await other.send("/kd new task B")).status).toBe("ok");
  shop.write("../go", "");
  await working;
  expect((await shop.type("/kd cancel")).data).toMatchObject({ id, phase: "cancelled" });
  expect(await other.data("/kd status")).toMatchObject({ title: "task B", phase: "discuss" });
});

test("a run puts nothing into the project, and follows no link there", async () => {
  const shop = await workshop({ ...SHOP, "../elsewhere/runs/stranger/plan.md": "not a run" }, { git: true });
  await shop.approve([SOURCE]);
  expect(shop.git("status", "--porcelain", "--ignored")).toBe("");
  symlinkSync("../elsewhere", shop.at(".kcode"));
  await shop.restart();
  expect((await shop.type("/kd use stranger")).reason).toBe("not_found");
});

test("a run that has ended keeps no copy of the files that it did not change", async () => {
  const shop = await workshop({ ...SHOP, "customers.csv": "UNTOUCHED-ROWS" });
  for (const ending of [["/kd verify 0 looked", "/kd done"], ["/kd cancel"]]) {
    await shop.approve([SOURCE]);
    const project = await shop.open();
    const isKept = () => new SnapshotStore(project).has(computeFingerprint("UNTOUCHED-ROWS"));
    await shop.restart();
    expect(isKept()).toBe(true);
    for (const line of ending) await shop.type(line);
    await shop.restart();
    expect(isKept()).toBe(false);
  }
});

test("no secret is in a run's state, documents or evidence", async () => {
  const config = '<add name="db" connectionString="Server=db;Password=hunter2-secret;" />\n<debug>on</debug>\n';
  const shop = await workshop({ "web.config": config });
  await shop.approve(["web.config"], `/kd quick turn debugging off, key ${API_KEY}`);
  await shop.type("/kd", change("web.config", ">on<", ">off<"));
  await shop.type(`/kd goal cat web.config`);
  const { folder } = (await shop.type("/kd done")).data;
  rmSync(`${folder}changes.diff`);
  expect(shop.everything(folder) + JSON.stringify(shop.model.reviews.map(({ messages }) => messages))).not.toMatch(
    new RegExp(`hunter2|${API_KEY}`),
  );
  expect(shop.model.reviews).toHaveLength(1);
});
