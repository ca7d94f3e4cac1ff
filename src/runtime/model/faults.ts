// Turns a provider's refusal into one of kcode's reasons. Providers disagree on statuses, so their words count too.
import { getOverflowPatterns } from "@earendil-works/pi-ai/utils/overflow";
import { Failure } from "../../core/failure.ts";
import type { Reason } from "../../core/reasons.ts";
import { m } from "./messages.ts";

/**
 * The account is empty, as in "Insufficient Balance". DeepSeek says so with status 402; OpenAI, Moonshot and GLM with
 * 429; Kimi, Ark and gateways with 403; Anthropic and DashScope with 400.
 */
const QUOTA =
  /insufficient[_ ](?:user_)?(?:quota|balance)|exceeded_current_quota|credit balance|spend[_ ]limit|billing_(?:hard|not|error)|arrearage|AccountOverdue|FreeTierOnly|your specified [\w ]*usage limit/i;

/** The same in everyday words, such as "余额不足". They do not count in a 400, which may quote an ERP's own text. */
const QUOTA_WORDS = /余额不足|额度不足|欠费|使用上限|balance is insufficient|usage limit|in arrears/i;

/** DashScope words its rate limit as OpenAI words an empty account. Only this link tells them apart. */
const THROTTLE = /error-code#token-limit/;

/** Google refuses a key with status 400: "API key not valid". */
const BAD_KEY = /API[_ ]key[_ ](?:not valid|invalid|expired)/i;

/** An unknown model, as in "Model Not Exist". DeepSeek, GLM and OpenRouter say so with 400, and gateways with 503. */
const NO_MODEL = /model_not_found|model (?:does )?not exist|not a valid model ID|模型不存在/i;

/** A content filter stopped the request, as in "Content Exists Risk". */
const FILTERED =
  /content_filter|data_?inspection_?failed|content exists risk|sensitive_words|SensitiveContentDetected|unsafe or sensitive|不安全或敏感|finish_reason: sensitive/i;

/** Kimi Code and Alibaba's Coding Plan admit only the clients that they list. */
const UNLISTED_CLIENT = /only available for coding agents/i;

/** The request is too long, as in "Prompt 超长". pi-ai's list lacks some of GLM, Anthropic, vLLM, Ark and Moonshot. */
const OVERFLOWS = [
  ...getOverflowPatterns(),
  /prompt ?超长|exceed context limit|longer than the maximum model length|input length \d+ exceeds|model max length exceeded/i,
];

/** An error that arrives inside a stream, as in "overloaded_error". */
const SERVER_FAULT = /overloaded|server[_ ]error|api_error|network_error|insufficient_system_resource/i;
const TIMEOUT = /timed out|timeout/i;
const CONNECTION = /connection error|terminated|socket|aborted|premature close|ECONN|EPIPE/i;

/** A fixed reason and advice for a failed request. The provider's text is only looked at here, and goes no further. */
export function classifyRequestFailure(wire: { status?: number }, text: string): Failure {
  const options = { cause: wire };
  if (FILTERED.test(text)) return new Failure("provider_request_rejected", m.contentFiltered, options);
  if (UNLISTED_CLIENT.test(text)) return new Failure("provider_permission_denied", m.terms.listedClients, options);
  return new Failure(findReason(wire.status, text), undefined, options);
}

function findReason(status: number | undefined, text: string): Reason {
  if (status === 401 || BAD_KEY.test(text)) return "provider_authentication_failed";
  if (THROTTLE.test(text)) return "provider_rate_limited";
  const isOutOfQuota = status === 402 || QUOTA.test(text) || (status !== 400 && QUOTA_WORDS.test(text));
  if (isOutOfQuota) return "provider_quota_exceeded";
  if (status === undefined) return TIMEOUT.test(text) ? "provider_timeout" : "provider_connection_failed";

  if (status === 403) return "provider_permission_denied";
  if (status === 404 || NO_MODEL.test(text)) return "model_not_found";
  if (status === 407 || (status >= 300 && status < 400)) return "provider_connection_failed";
  if (status === 408 || status === 504) return "provider_timeout";
  // A rate limit may say "too many tokens", as an overflow does, so it is looked for first.
  if (status === 429 || (status < 300 && /rate[_ ]limit/i.test(text))) return "provider_rate_limited";
  if (status === 413 || OVERFLOWS.some((pattern) => pattern.test(text))) return "context_window_exceeded";
  if (status >= 500) return "provider_failed";
  if (status >= 400) return "provider_request_rejected";
  return findStreamReason(text);
}

/** The request was accepted, and its stream broke. */
function findStreamReason(text: string): Reason {
  if (SERVER_FAULT.test(text)) return "provider_failed";
  if (TIMEOUT.test(text)) return "provider_timeout";
  return CONNECTION.test(text) ? "provider_connection_failed" : "provider_invalid_response";
}
