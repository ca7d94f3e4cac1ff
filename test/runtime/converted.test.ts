import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { skipConvertedMessages } from "../../src/runtime/model/converted.ts";
import { resolveEndpoint } from "../../src/runtime/model/endpoint.ts";
import { startRequest } from "../../src/runtime/model/request.ts";
import { scriptedModel } from "../support/model.ts";

const SYSTEM = { role: "system", content: "system" };
const IMAGE = { type: "image", mimeType: "image/png", data: "AAAA" };
const text = (value) => ({ type: "text", text: value });
const user = (content) => ({ role: "user", content });

function reply(content, model = "m") {
  const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0 };
  return {
    role: "assistant",
    content,
    api: "openai-completions",
    provider: "custom",
    model,
    usage,
    stopReason: "stop",
  };
}

function callAndResult(id, content, model = "m") {
  const thinking = { type: "thinking", thinking: `why ${id}`, thinkingSignature: "reasoning_content" };
  const call = { type: "toolCall", id: `call|${id}`, name: "read", arguments: { id }, thoughtSignature: `"${id}"` };
  return [reply([thinking, call], model), { role: "toolResult", toolCallId: call.id, toolName: "read", content }];
}

/** What can happen to a history between two requests. */
const CHANGES = {
  call: (history, n) => [...history, ...callAndResult(n, [text(`result ${n}\n<kcode>`)])],
  callWithImage: (history, n) => [...history, ...callAndResult(n, [IMAGE])],
  callOfAnotherModel: (history, n) => [...history, ...callAndResult(n, [text(`result ${n}`)], "other")],
  note: (history, n) => [...history, user(`<kcode>\nnote ${n}\n</kcode>`)],
  steering: (history, n) => [...history, user([text(`also ${n}`), IMAGE])],
  answer: (history, n) => [...history, reply([text(`answer ${n}`)]), user(`next ${n}`)],
  emptyAnswer: (history, n) => [...history, reply([]), user(`next ${n}`)],
  rewind: (history) =>
    history.slice(
      0,
      Math.max(
        1,
        history.findLastIndex(({ role }) => role === "assistant"),
      ),
    ),
  replacedResult: (history, n) =>
    history.map((message) => (message.role === "toolResult" ? { ...message, content: [text(`new ${n}`)] } : message)),
};

test.for([
  {},
  { cacheControlFormat: "anthropic" },
  { requiresAssistantAfterToolResult: true, requiresReasoningContentOnAssistantMessages: true },
])("a request that builds on the last one equals one that is converted whole: %j", async (compat) => {
  const model = await scriptedModel();
  onTestFinished(model.close);
  const endpoint = await resolveEndpoint({ model: "m", baseUrl: model.url, vision: true }, {});
  endpoint.model.compat = { ...endpoint.model.compat, ...compat };
  async function send(history) {
    const request = await startRequest(endpoint, [SYSTEM, ...history], new AbortController().signal);
    expect((await request.reply).failure).toBeUndefined();
    return model.requests.at(-1).messages;
  }

  const changes = fc.array(fc.constantFrom(...Object.keys(CHANGES)), { minLength: 6, maxLength: 12 });
  const isSameAsWhole = async (names) => {
    let history = [user("task")];
    for (const [n, name] of names.entries()) {
      history = CHANGES[name](history, n);
      expect(await send(history)).toEqual(await send(structuredClone(history)));
    }
  };
  await fc.assert(fc.asyncProperty(changes, isSameAsWhole), { numRuns: 20 });
});

test("only the messages from the last request's last call on are converted again", async () => {
  const model = await scriptedModel();
  onTestFinished(model.close);
  const endpoint = await resolveEndpoint({ model: "m", baseUrl: model.url }, {});
  const [first, second, third] = [1, 2, 3].map((n) => callAndResult(n, [text("result")]));
  const sent = [SYSTEM, user("task"), ...first, ...second];
  await (await startRequest(endpoint, sent, new AbortController().signal)).reply;

  expect(skipConvertedMessages(endpoint.model, [...sent, ...third]).remaining).toEqual([SYSTEM, ...second, ...third]);
  expect(skipConvertedMessages({ ...endpoint.model }, sent).remaining).toEqual(sent);
});
