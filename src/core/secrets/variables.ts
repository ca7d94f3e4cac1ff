import { judgeName } from "./names.ts";
import { scanText } from "./scan.ts";
import { describeSource } from "./source.ts";
import type { TextSpan } from "./spans.ts";
import { isReference, isSecretSetting, looksLikePassword } from "./values.ts";

/** These hold folders, though `PWD` reads like a password's name. */
const FOLDER_VARIABLES = /^(?:PATH|HOME|(?:OLD)?PWD)$/i;

/**
 * The secret parts of an environment variable's value. That is all of it under a name such as `NPM_TOKEN`, and only
 * the password in `DATABASE_URL=postgres://app:password@db`.
 */
export function findSecretsInVariable(name: string, value: string): TextSpan[] {
  if (!value || FOLDER_VARIABLES.test(name)) return [];
  const certainty = judgeName(name);
  const isSecret =
    certainty && (looksLikePassword(value) || (isSecretSetting(value, certainty) && !isReference(value)));
  return isSecret ? [{ start: 0, end: value.length }] : scanText(value, describeSource()).found;
}
