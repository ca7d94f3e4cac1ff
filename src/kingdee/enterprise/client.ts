// Enterprise's WebAPI, as far as kcode needs it: a signed login and one call that reads.
import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { BilingualText } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { parseJson } from "../../core/records.ts";
import { MASK } from "../../core/redact.ts";
import { isRecord } from "../../core/schema.ts";
import type { EnterpriseServer } from "../../core/settings/kingdee.ts";
import { post } from "../metadata/live/post.ts";
import { readRefusal } from "../metadata/read/business-info.ts";
import { m } from "./messages.ts";

/** The only calls that kcode makes. Neither writes business data. */
type Method = "AuthService.LoginBySign" | "DynamicFormService.QueryBusinessInfo";

/** A server that has just started takes long over its first form. */
const TIMEOUT_SECONDS = 120;
const SIMPLIFIED_CHINESE = 2052;
const SESSION_COOKIE = "kdservice-sessionid";
/** What the server says once a session has ended, in Simplified Chinese, Traditional Chinese and English. */
const SESSION_ENDED =
  /会话信息已丢失|會話[信訊資][息訊]已[丟遺]失|session (?:information )?(?:is |has been |was )?lost/i;
const MAX_QUOTED_LENGTH = 300;

/** Each project's session, as the cookies to send. It lives in memory only. */
const sessions = new WeakMap<Project, string[]>();

export function createEnterpriseClient(project: Project, { url, acctId, user, appId, appSecretEnv }: EnterpriseServer) {
  const address = url.replace(/\/+$/, "");
  const secret = project.env[appSecretEnv]?.trim();
  const failure = (why: BilingualText) => new Failure("tool_failed", m.serverFailed(address, why));

  /** A server may echo what it was sent, and the redactor leaves short secrets alone. */
  function quote(message: unknown, sign = ""): string {
    const sessionIds = (sessions.get(project) ?? []).map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
    let text = String(message ?? "");
    for (const hidden of [secret, sign, ...sessionIds]) if (hidden) text = text.replaceAll(hidden, MASK);
    return text.slice(0, MAX_QUOTED_LENGTH);
  }

  const send = (method: Method, headers: Record<string, string>, body: string, signal: AbortSignal) =>
    post({
      url: `${address}/Kingdee.BOS.WebApi.ServicesStub.${method}.common.kdsvc`,
      headers,
      body,
      timeoutSeconds: TIMEOUT_SECONDS,
      env: project.env,
      signal,
    });

  async function logIn(signal: AbortSignal): Promise<string[]> {
    if (!secret) throw new Failure("invalid_project_config", m.secretNotSet(appSecretEnv));
    const timestamp = String(Math.floor(Date.now() / 1000));
    const sign = sha256([acctId, user, appId, secret, timestamp].sort().join(""));
    const body = JSON.stringify({ parameters: [acctId, user, appId, timestamp, sign, SIMPLIFIED_CHINESE] });
    const response = await send("AuthService.LoginBySign", { "content-type": "application/json" }, body, signal);
    if ("problem" in response) throw failure(m.postProblem(response, TIMEOUT_SECONDS));
    const reply = parseJson(response.text);
    if (!isRecord(reply)) throw failure(m.notWebApi);
    // A login that fails sets cookies too.
    if (reply.LoginResultType !== 1) throw failure(m.loginRefused(quote(reply.Message, sign), appSecretEnv));
    const cookies = [...response.cookies];
    const hasSession = cookies.some((cookie) => cookie.startsWith(`${SESSION_COOKIE}=`));
    if (!hasSession && reply.KDSVCSessionId) cookies.push(`${SESSION_COOKIE}=${reply.KDSVCSessionId}`);
    sessions.set(project, cookies);
    return cookies;
  }

  /** The reply as JSON. A session that has ended is renewed once. */
  async function queryBusinessInfo(formId: string, signal: AbortSignal): Promise<unknown> {
    const body = new URLSearchParams({ data: JSON.stringify({ FormId: formId }) }).toString();

    async function attempt(cookies: string[]) {
      const headers = { "content-type": "application/x-www-form-urlencoded", cookie: cookies.join("; ") };
      const response = await send("DynamicFormService.QueryBusinessInfo", headers, body, signal);
      if ("problem" in response) {
        const sessionEnded = response.problem === "status" && [401, 403].includes(response.status);
        return { problem: m.postProblem(response, TIMEOUT_SECONDS), sessionEnded };
      }
      const reply = parseJson(project.redactor.maskCredentials(response.text));
      // An error that the server did not catch comes as plain text.
      const refusal = reply === undefined ? response.text : readRefusal(reply);
      if (refusal === undefined) return { reply };
      const sessionEnded = SESSION_ENDED.test(refusal);
      const isReadable = reply !== undefined || sessionEnded;
      return { problem: isReadable ? m.queryRefused(formId, quote(refusal)) : m.notMetadata, sessionEnded };
    }

    let result = await attempt(sessions.get(project) ?? (await logIn(signal)));
    if (result.sessionEnded) result = await attempt(await logIn(signal));
    if (result.problem) throw failure(result.problem);
    return result.reply;
  }

  return { address, failure, queryBusinessInfo };
}
