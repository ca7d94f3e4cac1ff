import { getOverflowPatterns } from "@earendil-works/pi-ai/utils/overflow";
import { Failure } from "../../core/failure.ts";
import type { Reason } from "../../core/reasons.ts";
import { m } from "./messages.ts";

// DeepSeek answers 402; OpenAI, Moonshot and GLM 429; Kimi, Ark and gateways 403; Anthropic and DashScope 400.
const QUOTA =
  /insufficient[_ ](?:user_)?(?:quota|balance)|exceeded_current_quota|credit balance|spend[_ ]limit|billing_(?:hard|not|error)|arrearage|AccountOverdue|FreeTierOnly|your specified [\w ]*usage limit/i;
// A 400 may quote the request, and in an ERP these are everyday words.
const QUOTA_WORDS = /余额不足|额度不足|欠费|使用上限|balance is insufficient|usage limit|in arrears/i;
// DashScope words its limit of tokens a minute as OpenAI does an empty account. Only its link differs.
const THROTTLE = /error-code#token-limit/;
const BAD_KEY = /API[_ ]key[_ ](?:not valid|invalid|expired)/i;
// DeepSeek, GLM and OpenRouter answer 400, and gateways 503.
const NO_MODEL = /model_not_found|model (?:does )?not exist|not a valid model ID|模型不存在/i;
const FILTERED =
  /content_filter|data_?inspection_?failed|content exists risk|sensitive_words|SensitiveContentDetected|unsafe or sensitive|不安全或敏感|finish_reason: sensitive/i;
// Kimi Code and Alibaba's Coding Plan.
const UNLISTED_CLIENT = /only available for coding agents/i;
// pi-ai's list lacks those of GLM, Anthropic, vLLM, Ark and Moonshot that follow.
const OVERFLOWS = [
  ...getOverflowPatterns(),
  /prompt ?超长|exceed context limit|longer than the maximum model length|input length \d+ exceeds|model max length exceeded/i,
];
const TIMEOUT = /timed out|timeout/i;
const CONNECTION =
  /connection error|fetch failed|terminated|socket|other side closed|aborted|premature close|ECONN|EPIPE/i;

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
  if (status === 402 || QUOTA.test(text) || (status !== 400 && QUOTA_WORDS.test(text)))
    return "provider_quota_exceeded";
  if (status === undefined) return TIMEOUT.test(text) ? "provider_timeout" : "provider_connection_failed";
  if (status === 403) return "provider_permission_denied";
  if (status === 404 || NO_MODEL.test(text)) return "model_not_found";
  if (status === 407 || (status >= 300 && status < 400)) return "provider_connection_failed";
  if (status === 408 || status === 504) return "provider_timeout";
  // Before the overflows, which match "too many tokens".
  if (status === 429 || (status < 300 && /rate[_ ]limit/i.test(text))) return "provider_rate_limited";
  if (status === 413 || OVERFLOWS.some((pattern) => pattern.test(text))) return "context_window_exceeded";
  if (status >= 500) return "provider_failed";
  if (status >= 400) return "provider_request_rejected";
  // The stream had begun.
  if (/overloaded|server[_ ]error|api_error|network_error|insufficient_system_resource/i.test(text))
    return "provider_failed";
  if (TIMEOUT.test(text)) return "provider_timeout";
  return CONNECTION.test(text) ? "provider_connection_failed" : "provider_invalid_response";
}
