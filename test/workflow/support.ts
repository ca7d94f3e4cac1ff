import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { Conversation } from "../../src/app/conversation.ts";
import { sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";

export const SOURCE = "src/price.mjs";
export const TEST = "test/price.test.mjs";
export const CHECK = `node ${TEST}`;
export const SHOP = {
  [SOURCE]: "export const total = (price, count) => price + count;\n",
  "src/tax.mjs": "export const rate = 0.13;\n",
  [TEST]: `import assert from "node:assert";\nimport { total } from "../${SOURCE}";\nassert.equal(total(4, 3), 12, "WRONG-TOTAL");\n`,
};
export const FIXED = SHOP[SOURCE].replace("price + count", "price * count");

export const planOf = (files, command = undefined) =>
  `## Files\n${files.map((file) => `- ${file}`).join("\n")}${command ? `\n\n## Verify\n\`${command}\`` : ""}`;
export const change = (path, from, to) => [use("read", { path }), editOf(path, from, to)];
export const FIX = change(SOURCE, "price + count", "price * count");
export const shell = (command) => use("bash", { command });
/** A call of kd_plan, by default with the shop's check. */
export const plan = (paths, more = {}) =>
  use("kd_plan", {
    summary: "Use a product.",
    files: paths.map((path) => ({ path, why: "it is wrong" })),
    verify: CHECK,
    ...more,
  });
/** Planted faults take most of a proof's time. */
export const NO_FAULTS = { settings: { workflow: { proofSeconds: 0 } } };
export const toApproval = (plan) => [use("kd_advance"), use("kd_doc", { content: plan }), use("kd_advance")];

/**
 * A project with a conversation in this process, which is several times quicker than a program for each line.
 * `answers` are what the user picks at each prompt; without them there is nobody to ask.
 */
export async function workshop(files = SHOP, { allow = [], answers = undefined, ...options } = {}) {
  const box = await sandbox(files, options);
  const asked = [];
  const ask = async (question) => {
    asked.push(question);
    const answer = answers.shift();
    return typeof answer === "function" ? answer() : answer && [answer].flat();
  };
  let events = [];
  let conversation;

  async function close() {
    conversation?.quit();
    await conversation?.closed;
  }

  /** Starts kcode again, with nothing but what is on disk. */
  async function restart() {
    await close();
    conversation = new Conversation(await box.open(), { allowed: allow, ask: answers && ask });
    conversation.subscribe((event) => events.push(event));
  }

  /** Types a line, with the model's replies to it. */
  async function type(line, ...replies) {
    box.model.reply(...replies.flat());
    const own = [];
    events = own;
    const ended = await conversation.submit(typeof line === "string" ? { text: line } : line);
    const of = (type) => own.filter((event) => event.type === type);
    return {
      reason: ended.reason,
      status: ended.status,
      data: of("command").at(-1)?.data,
      shown: [...of("notice"), ...of("command"), ended].flatMap(({ message }) => message ?? []).join("\n"),
      outcomes: of("tool")
        .filter(({ state }) => state !== "started")
        .map(({ state, reason }) => (state === "denied" ? reason : state)),
    };
  }

  const status = async () => (await type("/kd status")).data;

  /** A quick run in execute, approved before the plan has its command so that nothing has been run. */
  async function approve(paths, start = "/kd quick make total() multiply") {
    for (const line of [start, "/kd next", `/kd doc plan ${planOf(paths)}`, "/kd next"]) await type(line);
    expect((await status()).phase).toBe("execute");
  }

  async function stateFile(name = "run.json") {
    const [project] = readdirSync(join(box.home, "projects"));
    return join(box.home, "projects", project, "runs", (await status()).id, name);
  }

  await restart();
  onTestFinished(close);
  return {
    ...box,
    asked,
    type,
    restart,
    status,
    approve,
    stateFile,
    subscribe: (observer) => conversation.subscribe(observer),
    announce: () => conversation.announce(),
    cancel: () => conversation.cancel(),
    blockers: async () => (await status()).blockers.map(({ code }) => code),
    document: async (name) => box.read((await status()).folder + name),
  };
}
