// Retries, replies that are no answer, and local servers, through a conversation in this process.
import { expect, onTestFinished, test } from "vitest";
import { Conversation } from "../../src/app/conversation.ts";
import { Runtime } from "../../src/index.ts";
import { resolveEndpoint } from "../../src/runtime/model/endpoint.ts";
import { requestText } from "../../src/runtime/model/request.ts";
import { scratch } from "../support/folder.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { scriptedModel, use } from "../support/model.ts";

async function open(settings = {}, server = {}) {
  const model = await scriptedModel(server);
  onTestFinished(model.close);
  const folder = scratch(
    { "a.txt": "FILE-TEXT" },
    { settings: { model: "scripted", baseUrl: model.url, ...settings } },
  );
  const conversation = new Conversation(await folder.open(), { allowed: ["write"] });
  const events = [];
  conversation.subscribe((event) => events.push(event));
  const listEvents = (type) => events.filter((event) => event.type === type);

  async function type(text, ...replies) {
    events.length = 0;
    model.reply(...replies);
    const ended = await conversation.submit({ text });
    return {
      ...ended,
      answer: listEvents("text").reduce((all, event) => all + event.text, ""),
      notices: listEvents("notice").map(({ message }) => message),
      data: listEvents("command").at(-1)?.data,
    };
  }
  return { model, folder, conversation, type, listEvents };
}

const RETRYING = { limits: { retries: 2 } };
const refusal = (status, wait = "0", message = "") => ({ status, headers: { "retry-after": wait }, body: { message } });
const broken = (text) => ({ text, end: "cut", headers: { "retry-after": "0" } });

test.each(["openai", "anthropic", "openai-responses", "google"])(
  "over %s, passing faults are retried, each attempt is counted, and the answer is said once",
  async (api) => {
    const { type, model } = await open({ api, limits: { retries: 3 } });
    const run = await type("go", refusal(429), refusal(503), broken("The total "), "is 12.");
    expect([run.status, run.answer, model.requests.length]).toEqual(["ok", "The total is 12.", 4]);
    expect((await type("/usage")).data).toMatchObject({ calls: 4, unknownCalls: 1 });
    await type("next");
    expect(JSON.stringify(model.requests.at(-1))).toContain("The total is 12.");
    expect(JSON.stringify(model.requests.at(-1))).not.toContain("connection fault");
  },
);

test("a model that begins its answer again is not shown twice, and a broken reply's call never runs", async () => {
  const { type, folder } = await open(RETRYING);
  const first = { ...broken("Hello wor"), ...use("write", { path: "b.txt", content: "x" }) };
  const run = await type("go", first, { text: ["Hel", "lo world"] });
  expect([run.answer, folder.has("b.txt")]).toEqual(["Hello world", false]);
});

test.each([
  [refusal(401), "provider_authentication_failed", 1],
  [refusal(429, "0", "insufficient_quota"), "provider_quota_exceeded", 1],
  [refusal(400), "provider_request_rejected", 1],
  [refusal(307), "provider_connection_failed", 1],
  [refusal(429, new Date(Date.now() + 3_600_000).toUTCString()), "provider_rate_limited", 1],
  [refusal(500), "provider_failed", 3],
])("%j ends as %s after %i requests", async (reply, reason, count) => {
  const { type, model } = await open(RETRYING);
  const run = await type("go", reply, reply, reply);
  expect([run.reason, model.requests.length, run.facts.usage.calls]).toEqual([reason, count, count]);
});

test("retries count against the call budget, and a summary is retried too", async () => {
  const { type } = await open({ limits: { retries: 5, maxModelCalls: 2 } });
  await type("hello");
  expect((await type("/compact", broken("half"), "SUMMARY")).status).toBe("ok");
  const run = await type("go", refusal(500), refusal(500));
  expect([run.reason, run.facts.usage.calls]).toEqual(["model_call_budget_exceeded", 2]);
});

test("a failure mentions limits.retries once, and /retry only where there is work to go on with", async () => {
  const { type } = await open();
  expect((await type("go", refusal(429))).message).toMatch(/\/retry goes on.*limits\.retries/);
  expect((await type("/retry", refusal(500))).message).toMatch(/\/retry goes on from where it stopped\.$/);
  await type("/retry");
  expect((await type("/compact", refusal(500))).message).not.toContain("/retry");
});

test("kcode run advises /retry only where the conversation is kept", async () => {
  const { run, model, write, home } = await sandbox();
  model.reply(refusal(500), refusal(500));
  expect((await run("go")).ended.message).not.toContain("/retry");
  write(`${home}/kcode.jsonc`, '{ "history": { "keep": true } }');
  expect((await run("go")).ended.message).toContain("kcode run --continue /retry");
  expect((await run("--continue", "/retry")).code).toBe(0);
});

test("the countdown follows Retry-After, and Esc ends it", async () => {
  const { type, conversation, listEvents, model } = await open(RETRYING);
  const running = type("go", refusal(429, "500"));
  await eventually(() => listEvents("progress").length > 1);
  conversation.cancel();
  const { status, facts } = await running;
  expect([status, facts.usage.calls, model.requests.length]).toEqual(["cancelled", 1, 1]);
  expect(listEvents("progress").slice(0, 2)).toMatchObject([
    { message: expect.stringContaining("500 s (retry 1 of 2)"), transient: false },
    { message: expect.stringMatching(/in 4\d\d s/), transient: true },
  ]);
});

test.concurrent.for(["openai", "anthropic"])("over %s, keep-alives are not silence", async (api, context) => {
  const model = await scriptedModel();
  context.onTestFinished(model.close);
  model.reply({ text: "at last", keepAlives: 60, pauseMs: 50 });
  const endpoint = await resolveEndpoint({ model: "m", baseUrl: model.url, api, limits: { stallSeconds: 2 } }, {});
  expect((await requestText(endpoint, "system", "question", new AbortController().signal)).text).toBe("at last");
});

test.each([
  [{ reasoning: "only thoughts" }, /no answer/],
  [{ text: "only thoughts\n</think>\n" }, /no answer/],
  [{ text: "<think>never ends", finish: "length" }, /whole output limit on reasoning/],
  [{ text: "The user wa", finish: "length" }, /cut at the output limit/],
  ['<｜DSML｜tool_calls>\n<｜DSML｜invoke name="read">', /plain text/],
  ["Let me look.\n<tool_call>\n<function=read>\n<parameter=path>a.txt", /plain text/],
  ['<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0{"path":"a"}', /plain text/],
  ['[TOOL_CALLS]read[ARGS]{"path":"a.txt"}', /plain text/],
  ['```json\n{"name": "read", "arguments": {"path": "a.txt"}}\n```', /plain text/],
  ['I will read it.\n```json\n{\n  "name": "read",\n  "arguments": {"path": "a.txt"}\n}\n```', /plain text/],
  ['<tools>\n{"type": "function", "function": {"name": "read", "arguments": "{}"}}\n</tools>', /plain text/],
  ["<|tool_call>call:read{path:a.txt}<tool_call|>", /plain text/],
])("%j is no success", async (reply, message) => {
  const run = await (await open()).type("go", reply);
  expect(run).toMatchObject({ reason: "provider_invalid_response", message: expect.stringMatching(message) });
});

test.each([
  "Qwen writes `<tool_call>` when it wants to read a file.",
  'It looks so:\n```\n<tool_call>{"name": "read"}</tool_call>\n</think>\n```',
  "Reasoning ends in `</think>`, and a < b.",
  '{"name": "order", "arguments": []}',
])("%j is only an answer", async (answer) => {
  expect(await (await open()).type("go", { text: [...answer] })).toMatchObject({ status: "ok", answer });
});

test("a summary that was cut off leaves the history as it was", async () => {
  const { type, model } = await open();
  await type("hello", "KEPT-ANSWER");
  expect((await type("/compact", { text: "The user wa", finish: "length" })).reason).toBe("invalid_summary");
  await type("go on");
  expect(model.shown()).toContain("KEPT-ANSWER");
});

const UNTAGGED = { text: ["PRIVATE ", "thoughts</th", "ink>", "Twelve."] };

test("untagged reasoning is held back from a model that is known to send it", async () => {
  expect((await (await open({ model: "Qwen/Qwen3.5-27B" })).type("go", UNTAGGED)).answer).toBe("Twelve.");
});

test.each([{ token_ids: null }, { matched_stop: null }])("and from a stream with %j in it", async (choiceFields) => {
  expect(await (await open()).type("go", { ...UNTAGGED, choiceFields })).toMatchObject({
    answer: "Twelve.",
    notices: [],
  });
});

test("from any other model, it is withdrawn the first time, and then held back", async () => {
  const { type, listEvents } = await open();
  expect((await type("go", UNTAGGED)).notices).toEqual([expect.stringContaining("reasoning, not its answer")]);
  expect(listEvents("text").slice(-2)).toMatchObject([{ text: "", replaces: true }, { text: "Twelve." }]);
  expect((await type("go", UNTAGGED)).answer).toBe("Twelve.");
});

test("a script, the library and a resumed conversation get only the answer of such a first reply", async () => {
  const { kcode, model, dir, env } = await sandbox({}, { settings: { history: { keep: true } } });
  model.reply(UNTAGGED, UNTAGGED);
  expect((await kcode("run", "go")).stdout).toBe("Twelve.\n");

  const resumed = (await kcode("run", "--json", "--continue", "/usage")).stdout;
  expect([resumed.includes("Twelve."), resumed.includes("PRIVATE")]).toEqual([true, false]);

  const runtime = new Runtime(dir, { model: "scripted", baseUrl: model.url }, { env });
  onTestFinished(() => runtime.close());
  expect((await runtime.run("go")).text).toBe("Twelve.");
});

test("reasoning that a broken stream has shown is not stored as the start of the answer", async () => {
  const { type, model } = await open(RETRYING);
  await type("go", broken("PRIVATE thoughts, "), { text: ["and more</think>", "Twelve."] });
  await type("go on");
  expect(model.shown(-1, "assistant")).toBe("and more</think>Twelve.");
});

const listing = (fields = {}) => ({ "/v1/models": { data: [{ id: "scripted", ...fields }] } });

test.each([
  ["vLLM", listing({ max_model_len: 40_960 }), {}, 40_960],
  ["vLLM under the user's smaller limit", listing({ max_model_len: 40_960 }), { contextWindow: 20_000 }, 20_000],
  ["vLLM under the user's larger limit", listing({ max_model_len: 40_960 }), { contextWindow: 90_000 }, 40_960],
  ["llama.cpp", { ...listing(), "/props": { default_generation_settings: { n_ctx: 8192 } } }, {}, 8192],
  [
    "LM Studio",
    { ...listing(), "/api/v0/models": { data: [{ id: "scripted", state: "loaded", loaded_context_length: 9000 }] } },
    {},
    9000,
  ],
  ["a gateway", listing({ max_model_len: "many" }), {}, 128_000],
])("the window of %s is found", async (_, pages, limits, window) => {
  const { type } = await open({ limits }, { pages });
  expect((await type("/model")).data.contextWindow).toBe(window);
});

/** Like Ollama, it tells the window only while the model is loaded. */
function ollamaPages(context_length) {
  const models = [];
  const load = () => ({ done: models.push({ name: "scripted:latest", context_length }) > 0 });
  return { ...listing(), "/api/ps": { models }, "/api/generate": load };
}

test("a request that Ollama would cut is not sent", async () => {
  const { type, model } = await open({}, { pages: ollamaPages(4096) });
  const run = await type("word ".repeat(3000));
  expect([run.reason, model.requests]).toEqual(["context_window_exceeded", []]);
  expect(run.message).toMatch(/4096.*OLLAMA_CONTEXT_LENGTH/);
});

test("Ollama's small window is pointed out once, and it is told not to think", async () => {
  const { type, model } = await open({ reasoning: "off" }, { pages: ollamaPages(8192) });
  expect((await type("go", use("read", { path: "a.txt" }))).notices).toEqual([expect.stringContaining("only 8192")]);
  expect((await type("again")).notices).toEqual([]);
  expect(model.requests[0]).toMatchObject({ reasoning_effort: "none", max_tokens: 1024 });
});

test("behind a proxy that hides its window, Ollama's count gives a cut away before any tool runs", async () => {
  const { type, folder } = await open();
  const reply = { ...use("write", { path: "b.txt", content: "x" }), usage: { input: 4096 } };
  const run = await type("word ".repeat(9000), { ...reply, fingerprint: "fp_ollama" });
  expect([run.reason, folder.has("b.txt")]).toEqual(["context_window_exceeded", false]);
});

test("any other server that counts too few tokens gets a warning", async () => {
  const { type } = await open();
  const run = await type("word ".repeat(9000), { text: "ok", usage: { input: 4096 } });
  expect([run.status, run.notices]).toEqual(["ok", [expect.stringContaining("counted only 4096")]]);
});
