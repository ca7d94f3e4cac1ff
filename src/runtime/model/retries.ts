// Which failed requests are sent again, and how long kcode waits first.
import { setTimeout as sleep } from "node:timers/promises";
import type { Emit } from "../../core/events.ts";
import type { Failure } from "../../core/failure.ts";
import type { Reason } from "../../core/reasons.ts";
import { m } from "./messages.ts";
import type { WireFault } from "./transport.ts";

const TRANSIENT_REASONS: Reason[] = [
  "provider_rate_limited",
  "provider_failed",
  "provider_timeout",
  "provider_connection_failed",
  "provider_invalid_response",
];
/** A redirect, a proxy's login and a bad certificate stay until the user changes something. */
const PERMANENT_CODE = /CERT|SELF_SIGNED|UNABLE_TO|ERR_SSL|EPROTO|HTTP [34]/;

const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 60_000;
/** A provider that asks for a longer wait is not waited for. */
export const MAX_WAIT_MS = 10 * 60_000;

/** Whether a fault on the wire may be gone at the next attempt. A refused key or a spent quota never is. */
export function isTransient({ reason, cause }: Failure): boolean {
  if (!cause || !TRANSIENT_REASONS.includes(reason)) return false;
  const { status = 0, code = "" } = cause as WireFault;
  const isRedirect = status >= 300 && status < 400;
  return !isRedirect && status !== 407 && !PERMANENT_CODE.test(code);
}

/** The provider's `Retry-After`, or else a delay that doubles. A random part keeps sub-agents from retrying all at once. */
export function chooseDelay({ cause }: Failure, retry: number): number {
  const { retryAfter } = cause as WireFault;
  if (retryAfter) {
    // The header holds either seconds or a date.
    const asked = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
    if (!Number.isNaN(asked)) return Math.max(0, asked);
  }
  return Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (retry - 1)) * (1 - Math.random() / 4);
}

interface Wait {
  reason: Reason;
  delayMs: number;
  retry: number;
  retries: number;
}

/** Waits, and tells the time that is left each second. It returns early when the signal aborts. */
export async function countDown({ reason, delayMs, retry, retries }: Wait, emit: Emit, signal: AbortSignal) {
  const end = performance.now() + delayMs;
  const seconds = Math.max(1, Math.ceil(delayMs / 1000));
  for (let left = seconds; left > 0 && !signal.aborted; left--) {
    emit({ type: "progress", message: m.countdown(reason, left, retry, retries), transient: left < seconds });
    const untilNextTick = end - (left - 1) * 1000 - performance.now();
    // It rejects only on an abort, which the loop's condition sees.
    await sleep(Math.max(0, Math.ceil(untilNextTick)), undefined, { signal }).catch(() => {});
  }
}
