import { Failure, getErrorCode } from "../../../core/failure.ts";
import { createFetch, discardBody, readBody } from "../../../core/http.ts";
import { readProxies } from "../../../core/proxies.ts";
import { decodeText, MAX_FILE_BYTES } from "../../../core/text.ts";

export interface PostRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeoutSeconds: number;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** Why there is no reply to read. Each service has its own advice for these. */
export type PostProblem =
  | { problem: "status"; status: number }
  | { problem: "unreachable"; code: string }
  | { problem: "timeout" }
  | { problem: "tooLarge" };

/** One POST to a Kingdee service. It throws only when it is cancelled or the proxy's address is wrong. */
export async function post(request: PostRequest): Promise<{ text: string; cookies: string[] } | PostProblem> {
  const { url, headers, body, env, signal } = request;
  const timeout = AbortSignal.timeout(Math.ceil(request.timeoutSeconds * 1000));
  try {
    const response = await createFetch(readProxies(env))(url, {
      method: "POST",
      headers,
      body,
      signal: AbortSignal.any([signal, timeout]),
    });
    if (!response.ok) {
      discardBody(response);
      return { problem: "status", status: response.status };
    }
    const bytes = await readBody(response, MAX_FILE_BYTES);
    if (!bytes) return { problem: "tooLarge" };
    const cookies = response.headers.getSetCookie().map((cookie) => cookie.replace(/;.*/, ""));
    return { text: decodeText(bytes)?.text ?? "", cookies };
  } catch (error) {
    if (error instanceof Failure || signal.aborted) throw error;
    if (timeout.aborted) return { problem: "timeout" };
    return { problem: "unreachable", code: getErrorCode(error) ?? "?" };
  }
}
