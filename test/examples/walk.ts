import { expect, vi } from "vitest";
import { QUICK_JVM, withExample } from "../kingdee/build/project.ts";
import { sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";

export const RULE = "每行单价必须大于 0";

export const write = (path, content) => use("write", { path, content });
export const change = (path, from, to) => [use("read", { path }), editOf(path, from, to)];
const finish = (content) => [use("kd_doc", { content }), use("kd_advance")];

/** What metadata cannot settle. */
const QUESTIONS = use("kd_ask_user", {
  questions: Object.entries({ trigger: "何时校验？", rule: "规则是什么？", "on failure": "不通过时怎样？" }).map(
    ([factLabel, question]) => ({ header: question, question, factLabel, contextSummary: "已解析采购订单的元数据。" }),
  ),
});
const ANSWERS = `Q-001: 保存时 Q-002: ${RULE} Q-003: 阻止保存并提示行号`;

/** A copy of an example, and a conversation with the built program in it. */
export async function walkThrough(example) {
  const box = withExample(await sandbox(), example);
  box.env.GRADLE_USER_HOME = box.at("../gradle");
  box.env.JAVA_TOOL_OPTIONS = QUICK_JVM;
  // Each planted fault takes a build.
  box.env.KCODE_PROOF_SECONDS = "0";
  let program;

  /** Types a line, with the model's replies to it. Each of them must be used. */
  async function type(line, ...replies) {
    program ??= box.converse("--allow", "shell");
    const script = replies.flat();
    const [asked, seen] = [box.model.requests.length, program.events().length];
    box.model.reply(...script);
    const input = program.type(line);
    const ended = await vi.waitUntil(() => program.events("ended").find((event) => event.input === input), WAIT);
    const events = program.events().slice(seen);
    const log = events.flatMap(({ name = "", message }) => (message ? `${name} ${message}` : [])).join("\n");
    expect(box.model.requests.length - asked, log).toBe(script.length);
    const unhappy = events.filter(({ type, state }) => type === "tool" && (state === "failed" || state === "denied"));
    const status = await program.data("/kd status");
    return {
      ...status,
      log,
      ended: ended.reason ?? ended.status,
      blockers: status.blockers.map(({ code }) => code),
      failed: unhappy.map(({ name }) => name),
      stored: (name) => box.read(status.folder + name),
    };
  }

  /** The same, where the line must leave the run as described. */
  async function step(line, replies, wanted) {
    const after = await type(line, replies);
    expect(after, after.log).toMatchObject({ ended: "ok", failed: [], ...wanted });
    return after;
  }

  /** Discuss, spec and plan, with the SDK look-ups that the plan's gate wants. Gives the facts. */
  async function untilApproval(requirement, plan, lookUps) {
    const discussion = [use("kd_metadata_parse", { path: "meta" }), QUESTIONS, "请回答。"];
    await step(requirement, discussion, { phase: "discuss", mode: "normal" });
    const documents = [finish("现在只校验数量。"), finish(RULE), use("kd_doc", { content: plan }), "请批准。"];
    const { facts } = await step(ANSWERS, documents.flat(), {
      phase: "plan",
      blockers: ["evidence_missing", "plan_unapproved"],
    });
    const signatures = lookUps.map((args) => use("kd_sdk_signature", args));
    await step("/kd", [...signatures, "请批准。"], { phase: "plan", blockers: ["plan_unapproved"] });
    return Object.values(facts);
  }

  return { ...box, step, untilApproval };
}

/** One line may take several builds. */
const WAIT = { timeout: 600_000, interval: 50 };
