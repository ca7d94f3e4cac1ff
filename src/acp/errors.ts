import { RequestError } from "@agentclientprotocol/sdk";
import { toFailure } from "../core/failure.ts";
import { detectSystemLanguage, localize } from "../core/language.ts";
import type { Reason } from "../core/reasons.ts";

const INTERNAL_ERROR = -32603;
const CODES: Partial<Record<Reason, number>> = { invalid_call: -32602, not_found: -32002 };

export const toRequestError = (reason: Reason, message: string): RequestError =>
  new RequestError(CODES[reason] ?? INTERNAL_ERROR, message, { reason });

/** The SDK would send any error's own message, which may hold anything. This sends kcode's explanation. */
export async function explainErrors<T>(work: () => Promise<T>, env: NodeJS.ProcessEnv): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const failure = toFailure(error);
    throw toRequestError(failure.reason, localize(failure.explain(env), detectSystemLanguage(env)));
  }
}
