import { runInNewContext } from "node:vm";
import { Failure } from "../../core/failure.ts";
import type { FormField } from "./form.ts";
import { m } from "./messages.ts";

export interface Filters {
  fuzzy?: string;
  typeFilter?: string;
}

const PATTERN_CHARACTERS = /[|*+?^$()[\]{}\\]/;
const PATTERN_MS = 2000;

export const splitKeywords = (fuzzy = ""): string[] => fuzzy.split(/[\s,，、]+/).filter(Boolean);

/** The fields that match any keyword, or the pattern, and are of the wanted type. */
export function filterFields(fields: readonly FormField[], { fuzzy = "", typeFilter }: Filters): FormField[] {
  const ofType = typeFilter ? filterByType(fields, typeFilter) : [...fields];
  const keywords = splitKeywords(fuzzy.toLowerCase());
  if (keywords.length === 0) return ofType;

  const filterByText = (matches: (text: string) => boolean) =>
    ofType.filter(({ key, name, type, property, column }) =>
      [key, name, type, property, column].some((text) => text && matches(text)),
    );
  const pattern = PATTERN_CHARACTERS.test(fuzzy) ? compilePattern(fuzzy.trim()) : undefined;
  const matched = pattern ? runWithTimeLimit(pattern, () => filterByText((text) => pattern.test(text))) : [];
  if (matched.length > 0) return matched;
  // A name such as 税率(%) only looks like a pattern, so a pattern that finds nothing is tried as keywords.
  return filterByText((text) => keywords.some((keyword) => text.toLowerCase().includes(keyword)));
}

function filterByType(fields: readonly FormField[], typeFilter: string): FormField[] {
  const pattern = compilePattern(typeFilter);
  if (!pattern) throw new Failure("invalid_call", m.badPattern(typeFilter));
  return runWithTimeLimit(pattern, () => fields.filter(({ type }) => pattern.test(type)));
}

function compilePattern(source: string): RegExp | undefined {
  try {
    return new RegExp(source, "i");
  } catch {
    return undefined;
  }
}

/** A caller's pattern can backtrack for ever, and only a script's time limit can stop it. */
function runWithTimeLimit<T>(pattern: RegExp, work: () => T): T {
  try {
    return runInNewContext("work()", { work }, { timeout: PATTERN_MS });
  } catch (error) {
    const timedOut = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw timedOut ? new Failure("invalid_call", m.slowPattern(pattern.source)) : error;
  }
}
