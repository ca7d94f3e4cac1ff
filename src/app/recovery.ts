// What to tell the user about going on after a failure.
import type { Failure } from "../core/failure.ts";
import { joinPhrases, type Phrase } from "../core/language.ts";
import type { Reason } from "../core/reasons.ts";
import { isTransient } from "../runtime/model/retries.ts";
import { m } from "./messages.ts";
import type { ProjectSession } from "./session.ts";

/** Besides a fault that may pass, these can be put right without leaving kcode. */
const RESUMABLE: Reason[] = [
  "provider_quota_exceeded",
  "provider_rate_limited",
  "provider_invalid_response",
  "model_call_budget_exceeded",
];

/** Adds to a failure's message how the user can go on with the work that it left unfinished. */
export function adviseOnRecovery(session: ProjectSession, failure: Failure, message: Phrase): Phrase {
  const mayPass = isTransient(failure);
  if (!mayPass && !RESUMABLE.includes(failure.reason)) return message;

  const parts = [message];
  if (!session.singleInput) parts.push(m.retryHere);
  else if (session.log.kept) parts.push(m.retryLater);

  const hasChosenRetries = session.model.choice.limits?.retries !== undefined;
  if (mayPass && !hasChosenRetries && !session.retriesMentioned) {
    session.retriesMentioned = true;
    parts.push(m.retriesExist);
  }
  return joinPhrases(parts, " ");
}
