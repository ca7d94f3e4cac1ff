import { Failure } from "../../core/failure.ts";
import type { BilingualText } from "../../core/language.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { parseJson } from "../../core/records.ts";
import { MASK } from "../../core/redact.ts";
import { isRecord } from "../../core/schema.ts";
import { post } from "../metadata/live/post.ts";
import { isChineseName, type LiveSource } from "../metadata/live/source.ts";
import type { CosmicEndpoint } from "./config.ts";
import { m } from "./messages.ts";
import { readEndpointReply } from "./payload.ts";

const LONGEST_TIMEOUT_SECONDS = 3600;
const MAX_QUOTED_LENGTH = 300;

/** The metadata service that ok-cosmic.json names, in either generation of its protocol. */
export function createEndpointSource({ env, redactor }: ProjectFolders, endpoint: CosmicEndpoint): LiveSource {
  const { generation, url, token, sign } = endpoint;
  const address = url.origin + url.pathname;
  const unusable = (text: BilingualText) => new Failure("tool_failed", m.endpointFailed(address, text));
  /** A server may echo what it was sent, and the redactor leaves short secrets alone. */
  function quote(message: unknown): string {
    let text = String(message ?? "");
    for (const secret of [token, sign, sign && encodeURIComponent(sign)]) {
      if (secret) text = text.replaceAll(secret, MASK);
    }
    return text.slice(0, MAX_QUOTED_LENGTH);
  }

  function buildBody(form: string): string {
    const names = isChineseName(form) ? { formId: "", billName: form } : { formId: form, billName: "" };
    const newer = { type: "meta", reqData: { entityId: names.formId, ...names, full: true } };
    return JSON.stringify({ data: generation === "route" ? newer : { ...names, fuzzyFields: [] } });
  }

  async function send(body: string, signal: AbortSignal): Promise<string> {
    const target = new URL(url);
    if (sign && !target.searchParams.has("openApiSign")) target.searchParams.set("openApiSign", sign);
    const seconds = Math.min(endpoint.timeoutSeconds, LONGEST_TIMEOUT_SECONDS);
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await post({ url: target.href, headers, body, timeoutSeconds: seconds, env, signal });
    if (!("problem" in response)) return response.text;
    if (response.problem === "status") throw unusable(m.httpStatus(response.status));
    if (response.problem === "unreachable") throw unusable(m.unreachable(response.code));
    throw unusable(response.problem === "timeout" ? m.timedOut(seconds) : m.answerTooLarge);
  }

  return {
    label: m.endpoint(address),
    request: (form) => `POST ${address} ${buildBody(form)}`,
    async ask(form, signal) {
      const reply = parseJson(redactor.maskCredentials(await send(buildBody(form), signal)));
      if (!isRecord(reply)) throw unusable(m.notMetadata);
      const answer = readEndpointReply(reply, { label: address });
      const refused = reply.status === false || reply.status === "false";
      // A refusal may still list candidates, but a form in one is not to be trusted.
      if (answer && !(refused && "designs" in answer)) return answer;
      throw unusable(refused ? m.refused(quote(reply.message)) : m.notMetadata);
    },
  };
}
