import { expect, onTestFinished, test } from "vitest";
import { MOST_FINDINGS, MOST_FINDINGS_PER_CONVERSATION, openJournal } from "../../src/supervisor/journal.ts";
import { createLessonMemory } from "../../src/supervisor/memory.ts";
import { Supervision } from "../../src/supervisor/supervision.ts";
import { SYMBOL } from "../lessons/samples.ts";
import { scratch } from "../support/folder.ts";
import { fails, times, user } from "./steps.ts";

async function setUp() {
  const project = await scratch().open();
  const journal = openJournal(project);
  onTestFinished(journal.close);
  const supervise = (agent) => {
    const supervision = new Supervision({ project, agent, conversation: agent, onNotice: expect.unreachable });
    onTestFinished(() => supervision.close());
    return supervision;
  };
  return { project, journal, supervise };
}

test("it is bounded, and a conversation's quiet findings go before its intervention", async () => {
  const { journal } = await setUp();
  const record = (conversation, kind) =>
    journal.record({ conversation, agent: "kimi" }, { kind, step: 0, message: "m" });
  record("long", "intervention");
  times(MOST_FINDINGS_PER_CONVERSATION + 5, () => record("long", "failure"));
  expect(journal.findings("long")).toHaveLength(MOST_FINDINGS_PER_CONVERSATION);
  expect(journal.findings("long").at(-1)).toMatchObject({ kind: "intervention", agent: "kimi" });
  times(MOST_FINDINGS, (n) => record(`c${n % 50}`, "loop"));
  expect(journal.findings("long")).toEqual([]);
  expect(journal.conversations(1)[0]).toMatchObject({ conversation: "c49", findings: MOST_FINDINGS / 50 });
});

test.each([
  ["kimi", "psql postgres://app:[kcode:masked]@db\nerror: refused"],
  ["kcode", undefined],
])("the excerpt that is stored for %s", async (agent, excerpt) => {
  const { journal, supervise } = await setUp();
  await supervise(agent).see(fails("psql postgres://app:hunter22@db", "error: refused"));
  expect(journal.findings(agent).map((finding) => finding.excerpt)).toEqual([excerpt]);
});

test("a new process that is shown the past goes on where the last one was", async () => {
  const { project, supervise } = await setUp();
  const memory = createLessonMemory(project, expect.unreachable);
  await (await memory.store()).add(SYMBOL, { origin: "manual" });
  await memory.close();
  const happenings = [user("go"), ...times(3, () => fails("make", SYMBOL.problem))];
  const kinds = [];
  for (const [index, happening] of happenings.entries()) {
    const supervision = supervise("claude");
    await supervision.restore(happenings.slice(0, index));
    kinds.push((await supervision.see(happening)).findings.map(({ kind }) => kind));
  }
  expect(kinds).toEqual([[], ["failure", "pitfall"], ["failure"], ["failure", "loop"]]);
});
