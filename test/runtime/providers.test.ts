import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { PROVIDERS } from "../../src/core/providers.ts";
import { listModels } from "../../src/runtime/model/catalogue.ts";
import { resolveEndpoint } from "../../src/runtime/model/endpoint.ts";
import { requestText } from "../../src/runtime/model/request.ts";
import { API_KEY, sandbox } from "../support/kcode.ts";
import { scriptedModel, use } from "../support/model.ts";

const refusal = (status, message) => ({ status, body: { error: { message: `${message} PROVIDER-WORDS ${API_KEY}` } } });

describe.each(["openai", "anthropic", "openai-responses", "google"])("over the %s wire format", (api) => {
  test("a tool call, a streamed answer and usage, with no reasoning and no mention of Pi", async () => {
    const { run, model, everything } = await sandbox({ "a.txt": "FILE-TEXT" }, { settings: { api } });
    const usage = { input: 50, output: 7, cached: 20 };
    model.reply({ ...use("read", { path: "a.txt" }), reasoning: "PRIVATE" }, { text: ["你好，", "world"], usage });
    const program = await run("hello");
    expect([program.answer(), program.outcomes()]).toEqual(["你好，world", ["done"]]);
    expect(program.ended.facts.usage).toMatchObject({ input: 150, output: 17, cached: 20, unknownCalls: 0 });
    expect(JSON.stringify(model.requests[1])).toContain("FILE-TEXT");
    expect(program.events("activity").map(({ activity }) => activity)).toContain("reasoning");
    expect(program.stdout + program.stderr + everything()).not.toContain("PRIVATE");
    expect(model.requests[0].headers["user-agent"]).toMatch(/kcode/);
  });

  test.each([
    [refusal(401, "Incorrect key"), "provider_authentication_failed"],
    [refusal(429, "slow down"), "provider_rate_limited"],
    [{ ...use("write", { path: "a.txt", content: "x" }), end: "cut" }, "provider_invalid_response"],
    [{ text: "begun", end: "stall" }, "provider_timeout"],
  ])("%j is %s: one request, and none of its words", async (reply, reason) => {
    const { run, model, everything, has } = await sandbox(
      {},
      { settings: { api, limits: { stallSeconds: reply.end === "stall" ? 3 : 60 } } },
    );
    model.reply(reply);
    const { code, ended, stdout, stderr } = await run("--allow", "write", "hello");
    expect([code, ended.reason, model.requests.length, has("a.txt")]).toEqual([1, reason, 1, false]);
    expect(stdout + stderr + everything()).not.toMatch(/PROVIDER-WORDS|test-key/);
  });
});

async function ask(reply, adjust = (endpoint) => endpoint) {
  const model = await scriptedModel();
  onTestFinished(model.close);
  model.reply(reply);
  const endpoint = await resolveEndpoint({ model: "m", baseUrl: model.url }, {});
  return requestText(adjust(endpoint), "system", "question", new AbortController().signal);
}

test.each([
  [refusal(400, "API key not valid. Please pass a valid API key."), "provider_authentication_failed"],
  [refusal(403, "no"), "provider_permission_denied"],
  [refusal(402, "Insufficient Balance"), "provider_quota_exceeded"],
  [{ status: 429, body: { error: { message: "x", code: "insufficient_quota" } } }, "provider_quota_exceeded"],
  [{ status: 429, body: { error: { message: "x", type: "exceeded_current_quota_error" } } }, "provider_quota_exceeded"],
  [refusal(429, "余额不足或无可用资源包"), "provider_quota_exceeded"],
  [refusal(400, "Your credit balance is too low"), "provider_quota_exceeded"],
  [refusal(400, "This model's maximum context length is 8192 tokens"), "context_window_exceeded"],
  [refusal(500, "the request exceeds the available context size"), "context_window_exceeded"],
  [refusal(400, "Prompt 超长"), "context_window_exceeded"],
  [refusal(400, "input length and `max_tokens` exceed context limit: 9 + 1 > 8"), "context_window_exceeded"],
  [refusal(400, "The decoder prompt (length 9) is longer than the maximum model length"), "context_window_exceeded"],
  [refusal(400, "Input length 203743 exceeds the maximum length 202752"), "context_window_exceeded"],
  [refusal(400, "model max length exceeded, max length:8192"), "context_window_exceeded"],
  [refusal(400, "You have reached your specified workspace API usage limits."), "provider_quota_exceeded"],
  [{ status: 403, body: { error: { message: "x", code: "AccountOverdueError" } } }, "provider_quota_exceeded"],
  [{ status: 403, body: { message: "Sorry, your account balance is insufficient" } }, "provider_quota_exceeded"],
  [refusal(429, "Too many tokens a minute"), "provider_rate_limited"],
  [refusal(429, "insufficient_quota, see /model-studio/error-code#token-limit"), "provider_rate_limited"],
  [refusal(429, "已达到 5 小时的使用上限"), "provider_quota_exceeded"],
  [refusal(403, "insufficient_user_quota"), "provider_quota_exceeded"],
  [refusal(400, "Invalid message: 客户余额不足时不能审核"), "provider_request_rejected"],
  [refusal(400, "Model Not Exist"), "model_not_found"],
  [refusal(400, "模型不存在，请检查模型代码。"), "model_not_found"],
  [{ status: 503, body: { error: { message: "无可用渠道", code: "model_not_found" } } }, "model_not_found"],
  [{ text: "begun", finish: "insufficient_system_resource" }, "provider_failed"],
  [refusal(400, "bad"), "provider_request_rejected"],
  [refusal(404, "no such model"), "model_not_found"],
  [refusal(529, "overloaded"), "provider_failed"],
  [refusal(504, "gateway"), "provider_timeout"],
  [{ status: 200, body: "<html>Sign in to the network</html>" }, "provider_invalid_response"],
])("%j is %s", async (reply, reason) => {
  const { failure } = await ask(reply);
  expect([failure.reason, failure.message.includes("PROVIDER-WORDS")]).toEqual([reason, false]);
});

test.each([
  refusal(400, "data_inspection_failed"),
  refusal(400, "Content Exists Risk"),
  { text: "begun", finish: "content_filter" },
])("%j is put down to the content filter", async (reply) => {
  const { failure } = await ask(reply);
  expect([failure.reason, failure.message]).toEqual(["provider_request_rejected", expect.stringMatching(/filter/)]);
});

test("a key with a character from copying is named as the cause", async () => {
  const resolving = resolveEndpoint({ model: "deepseek/x" }, { KCODE_API_KEY: "abc\u200bdef" });
  await expect(resolving).rejects.toThrow("invisible character");
});

test("a redirect is not followed, so the key stays with its endpoint", async () => {
  const other = await scriptedModel();
  onTestFinished(other.close);
  const { failure } = await ask({ status: 307, headers: { location: `${other.url}/chat/completions` } });
  expect([failure.reason, other.requests]).toEqual(["provider_connection_failed", []]);
});

test("a refused connection costs nothing, and is not unknown usage", async () => {
  const gone = await scriptedModel();
  gone.close();
  const { failure, usage } = await ask("", (endpoint) => ({
    ...endpoint,
    model: { ...endpoint.model, baseUrl: gone.url },
  }));
  expect([failure.reason, usage.unknownCalls]).toEqual(["provider_connection_failed", 0]);
});

test("cost comes from the catalogue's prices", async () => {
  const [{ cost }] = await listModels("deepseek");
  const reply = { text: "x", usage: { input: 3_000_000, cached: 1_000_000, output: 1_000_000 } };
  const { usage } = await ask(reply, (endpoint) => ({ ...endpoint, model: { ...endpoint.model, cost } }));
  expect(usage.pricedCalls).toBe(1);
  expect(usage.cost).toBeCloseTo(2 * cost.input + cost.cacheRead + cost.output);
});

test("reasoning that a local server leaves in the answer is not shown", async () => {
  const { run, model } = await sandbox();
  model.reply({ text: ["\n<th", "ink>PRIVATE</th", "ink>The <think> tag"] });
  expect((await run("hello")).answer()).toBe("The <think> tag");
});

test("a key that a broken stream cut in half is not shown", async () => {
  const { run, model } = await sandbox();
  model.reply({ text: `it is ${API_KEY.slice(0, -2)}`, end: "cut" });
  expect((await run("hello")).answer()).toBe("it is ");
});

test.each(Object.entries(PROVIDERS))("%s is known by name, with its own key", async (provider, { keyVariable }) => {
  const [{ id }] = await listModels(provider);
  for (const model of [`${provider}/${id}`, `${provider}/not-in-the-catalogue`]) {
    const endpoint = await resolveEndpoint({ model }, { [keyVariable]: "its-key" });
    expect(endpoint).toMatchObject({
      name: model,
      key: "its-key",
      model: { baseUrl: expect.stringMatching(/^https:/) },
    });
    await expect(resolveEndpoint({ model }, {})).rejects.toThrow(keyVariable);
  }
});

test("a key goes only where it was meant to", async () => {
  const env = { KCODE_API_KEY: "for-deepseek", OPENAI_API_KEY: "for-openai" };
  const choice = { model: "deepseek/deepseek-flash" };
  expect((await resolveEndpoint(choice, env)).key).toBe("for-deepseek");
  expect((await resolveEndpoint(choice, env, "openai/gpt-4o")).key).toBe("for-openai");
  await expect(resolveEndpoint(choice, env, "anthropic/x")).rejects.toThrow("ANTHROPIC_API_KEY");
  const local = await resolveEndpoint(
    { model: "openai/x", baseUrl: "http://10.0.0.5/v1/chat/completions/" },
    { OPENAI_API_KEY: "for-openai" },
  );
  expect([local.key, local.model.id, local.model.baseUrl]).toEqual(["none", "openai/x", "http://10.0.0.5/v1"]);
  await expect(resolveEndpoint({ model: "x", baseUrl: "https://llm.example.com/v1" }, {})).rejects.toThrow(
    "KCODE_API_KEY",
  );
});

describe("behind a proxy", () => {
  /** Forwards plain requests, and tunnels to the scripted model whatever host is asked for. */
  async function proxied(variables) {
    const box = await sandbox();
    const seen = [];
    const proxy = createServer((incoming, response) => {
      if (incoming.method === "GET") return response.writeHead(404).end();
      seen.push(`${incoming.method} ${incoming.headers["proxy-authorization"]}`);
      const onward = request(
        `${box.model.url}/chat/completions`,
        { method: "POST", headers: incoming.headers },
        (answer) => answer.pipe(response),
      );
      incoming.pipe(onward);
    }).on("connect", (incoming, socket) => {
      seen.push(`CONNECT ${incoming.url}`);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .pipe(connect(new URL(box.model.url).port, "127.0.0.1"))
        .pipe(socket)
        .on("error", () => socket.destroy());
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => proxy.close().closeAllConnections());
    Object.assign(box.env, variables(`127.0.0.1:${proxy.address().port}`, box.model.url));
    return { ...(await box.run("hello")).ended, seen };
  }

  test("plain HTTP is forwarded, with the proxy's login", async () => {
    const { status, seen } = await proxied((address) => ({ http_proxy: `http://me:pw@${address}` }));
    expect([status, seen]).toEqual(["ok", [`POST Basic ${btoa("me:pw")}`]]);
  });

  test("HTTPS is tunnelled, and the other end must really speak TLS", async () => {
    const { reason, seen } = await proxied((address, url) => ({
      HTTPS_PROXY: address,
      KCODE_BASE_URL: url.replace("http", "https"),
    }));
    expect([reason, [...new Set(seen)]]).toEqual([
      "provider_connection_failed",
      [expect.stringMatching(/^CONNECT 127\.0\.0\.1:\d+$/)],
    ]);
  });

  test("NO_PROXY goes direct", async () => {
    const { status, seen } = await proxied((address) => ({ HTTP_PROXY: address, NO_PROXY: ".example.com,127.0.0.1" }));
    expect([status, seen]).toEqual(["ok", []]);
  });
});
