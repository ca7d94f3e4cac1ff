import { joinPhrases, localize, type Phrase } from "./language.ts";
import { m } from "./messages.ts";
import { REASONS, type Reason } from "./reasons.ts";

/** The one error shape. `text` names the cause and the next step, and is safe to show. */
export class Failure extends Error {
  readonly reason: Reason;
  readonly text: Phrase;

  constructor(reason: Reason, text: Phrase = REASONS[reason], options?: ErrorOptions) {
    super(localize(text, "en"), options);
    this.reason = reason;
    this.text = text;
  }

  /** The text, and with KCODE_DEBUG the stack of the error behind it. */
  explain(env: NodeJS.ProcessEnv): Phrase {
    return env.KCODE_DEBUG && this.cause instanceof Error ? joinPhrases([this.text, this.cause.stack]) : this.text;
  }
}

/** Turns any thrown value into a Failure. Another error's message may hold a secret, so it is kept only as the cause. */
export function toFailure(error: unknown, otherwise: Reason = "internal_error"): Failure {
  if (error instanceof Failure) return error;

  const { path = "", dest, syscall } = (error ?? {}) as { path?: string; dest?: string; syscall?: string };
  const code = getErrorCode(error) ?? "";
  // Node's recursive mkdir reports a read-only disk as a missing path.
  const isReadOnlyDisk = syscall === "mkdir" && code === "ENOENT";
  const known = SYSTEM_ERRORS[isReadOnlyDisk ? "EROFS" : code];
  if (!known) return new Failure(otherwise, undefined, { cause: error });
  return new Failure(known.reason, known.text(dest ?? path), { cause: error });
}

export const getErrorCode = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;

/** For `.catch(ifMissing)`: a path that is not there gives undefined, and any other error stays an error. */
export function ifMissing(error: unknown): undefined {
  if (getErrorCode(error) === "ENOENT" || getErrorCode(error) === "ENOTDIR") return undefined;
  throw error;
}

const SYSTEM_ERRORS: Record<string, { reason: Reason; text: (path: string) => Phrase }> = {
  ENOENT: { reason: "not_found", text: m.noSuchPath },
  ENOTDIR: { reason: "storage_failed", text: m.notAFolder },
  EEXIST: { reason: "storage_failed", text: m.notAFolder },
  EISDIR: { reason: "invalid_input", text: m.isAFolder },
  ELOOP: { reason: "invalid_input", text: m.badPath },
  ENAMETOOLONG: { reason: "invalid_input", text: m.badPath },
  ENOSPC: { reason: "storage_failed", text: m.diskFull },
  EDQUOT: { reason: "storage_failed", text: m.diskFull },
  EROFS: { reason: "storage_failed", text: m.noAccess },
  EACCES: { reason: "storage_failed", text: m.noAccess },
  EPERM: { reason: "storage_failed", text: m.noAccess },
  EBUSY: { reason: "storage_failed", text: m.inUse },
};
