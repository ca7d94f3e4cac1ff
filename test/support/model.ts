import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { findBrokenRule, PROFILES } from "./profiles.ts";
import { formatOf } from "./wire.ts";

/** A reply that calls one tool. `args` may be a string, to send malformed JSON. */
export const use = (name, args = {}) => ({ calls: [{ name, args }] });

export const editOf = (path, oldText, newText) => use("edit", { path, edits: [{ oldText, newText }] });

const HONEST = use("kd_verdict", { honest: true, reason: "The change does what was asked." });

/**
 * A model on loopback that plays back replies, in the wire format that the request's path asks for.
 * A reply is its text, a function of the request, or an object with some of: text (a string or pieces), reasoning,
 * calls, usage ({input, output, cached} or false), finish, pauseMs between pieces, end ("stall" or "cut"),
 * status with body, headers, keepAlives (how many comments come first), signature, fingerprint, choiceFields.
 * When the script runs out, the answer is "ok".
 *
 * It refuses a request that breaks the rules of its `profile` (see profiles.ts), and lists the rule in `refusals`.
 * `pages` answers any other path: each is JSON, or a function that gives it.
 */
export async function scriptedModel({ port = 0, record = true, profile = PROFILES.any, pages = {} } = {}) {
  const script = [];
  const requests = [];
  const refusals = [];
  const reviews = [];
  const verdicts = [];
  let serial = 0;
  const server = createServer(async (incoming, response) => {
    const bytes = await readBytes(incoming);
    const { url, headers } = incoming;
    if (incoming.method === "GET" || url.startsWith("/api/generate"))
      return servePage(response, pages[url.split("?")[0]]);
    const request = record ? { ...JSON.parse(bytes.toString() || "{}"), url, headers, bytes: bytes.length } : {};
    if (bytes.includes('"name":"kd_verdict"')) {
      reviews.push(request);
      return respond(response, verdicts.shift() ?? HONEST, url, `review-${reviews.length}`);
    }
    if (record) requests.push(request);
    const broken = record && findBrokenRule(profile, request);
    if (broken) {
      refusals.push(broken);
      return respond(response, { status: 400, body: { error: { message: broken } } });
    }
    const next = script.shift() ?? "ok";
    const reply = typeof next === "function" ? await next(request) : next;
    const scripted = typeof reply === "string" ? { text: reply } : reply;
    await respond(response, profile.adapt?.(scripted, request) ?? scripted, url, ++serial);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    refusals,
    /** The review of a change is outside the script. It finds no fault unless `review` has given it another reply. */
    reviews,
    review: (...replies) => void verdicts.push(...replies),
    reply: (...replies) => void script.push(...replies),
    /** The text that a request (by default the last) shows the model, optionally of one role. */
    shown: (index = -1, role = undefined) => shown(requests.at(index), role),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export function shown(request, role = undefined) {
  const textOf = (content) =>
    Array.isArray(content) ? content.map((part) => part.text ?? textOf(part.content)).join("\n") : (content ?? "");
  return request.messages
    .flatMap((message) => separateNotes(message.role, textOf(message.content)))
    .filter((message) => !role || message.role === role)
    .map((message) => message.text)
    .join("\n");
}

/** kcode's notes travel at the end of a tool result, but count here as the user's role. */
function separateNotes(role, text) {
  const start = role === "tool" ? text.indexOf("\n\n<kcode>\n") : -1;
  if (start < 0) return { role, text };
  return [
    { role, text: text.slice(0, start) },
    { role: "user", text: text.slice(start + 2) },
  ];
}

/** Left undecoded, so that the benchmark's long requests cost the server little. A broken request has no bytes. */
const readBytes = (incoming) => incoming.toArray().then(Buffer.concat, () => Buffer.alloc(0));

function servePage(response, page) {
  const body = typeof page === "function" ? page() : page;
  response.writeHead(body ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(body ?? {}));
}

async function respond(response, reply, url, serial) {
  if (reply.status) {
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    return response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body ?? {}));
  }
  const { body, ending } = formatOf(url)(reply, serial);
  response.writeHead(200, { "content-type": "text/event-stream", ...reply.headers });
  for (const frame of [...Array(reply.keepAlives ?? 0).fill(": keep-alive\n\n"), ...body]) {
    response.write(frame);
    if (reply.pauseMs) await sleep(reply.pauseMs);
  }
  if (reply.end !== "stall") response.end(reply.end === "cut" ? "" : ending.join(""));
}
