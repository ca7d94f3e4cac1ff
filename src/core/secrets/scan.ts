import { judgeName } from "./names.ts";
import { NAME, SECRET_RULES, type SecretRule } from "./rules.ts";
import { locateSources, type TextOrigin } from "./source.ts";
import { type TextSpan, unwrapLines } from "./spans.ts";
import { isReference } from "./values.ts";

/** How every mask begins. A value with one in it has been masked already. */
export const MASK_START = "[kcode:masked";

export interface FoundSecret extends TextSpan {
  rule: string;
  /** The whole value, of which the span is only a part where a line was wrapped inside it. */
  value: string;
}

export interface Scan {
  found: FoundSecret[];
  /** From here on, more text could still make a secret of what stands there. */
  unsettled: number;
  /** The trigger of a value that runs to the end of the text, or else the end. */
  openTrigger: number;
}

const TRIGGERS = [...new Set(SECRET_RULES.map(({ trigger }) => trigger))].map((trigger) => ({
  trigger,
  rules: SECRET_RULES.filter((rule) => rule.trigger === trigger),
}));

/** A rule does not look again inside a match this long, or a text of nothing but triggers would take quadratic time. */
const LONG_MATCH = 100;
const LONGEST_NAME = 80;

/** Applies the rules to a text. */
export function scanText(text: string, source: TextOrigin): Scan {
  const found: FoundSecret[] = [];
  const sourceAt = locateSources(text, source);
  const lastLine = Math.max(text.lastIndexOf("\n"), text.slice(0, -1).lastIndexOf("\r")) + 1;
  const twoLinesUp = lineAbove(text, lineAbove(text, lastLine));
  let [unsettled, openTrigger] = [text.length, text.length];

  for (const { trigger, rules: allRules } of TRIGGERS) {
    const rules = allRules.filter(({ onlyIn }) => onlyIn?.(source) ?? true);
    if (rules.length === 0) continue;
    const resume = new Map<SecretRule, number>();
    // `matchAll` would copy the expression, which costs more than searching a short text.
    trigger.lastIndex = 0;
    for (let hit = trigger.exec(text); hit; hit = trigger.exec(text)) {
      const at = hit.index + hit[0].length;
      const name = trigger === NAME ? nameEndingAt(text, hit.index, at) : hit[0];
      const certainty = trigger === NAME ? judgeName(name) : "password";
      if (!certainty) continue;
      // Only a name can have its value on a later line.
      const isNearEnd = at >= (trigger === NAME ? twoLinesUp : lastLine);
      if (isNearEnd && at < unsettled && rules.some((rule) => isUndecided(rule, text, at))) {
        unsettled = Math.min(unsettled, Math.max(at, lastLine));
      }

      for (const rule of rules) {
        if (at < (resume.get(rule) ?? 0)) continue;
        rule.pattern.lastIndex = at;
        const whole = rule.pattern.exec(text)?.groups?.value;
        if (!whole) continue;
        const matchEnd = rule.pattern.lastIndex;
        if (whole.length > LONG_MATCH) resume.set(rule, matchEnd);
        if (matchEnd === text.length) {
          openTrigger = Math.min(openTrigger, hit.index);
          unsettled = Math.min(unsettled, Math.max(at, lastLine));
        }
        for (const { index, value } of splitValue(whole, rule)) {
          const start = matchEnd - whole.length + index;
          const end = start + value.length;
          if (!value || isReference(value) || value.includes("[kcode") || text.startsWith(MASK_START, end)) continue;
          const [before, after] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + 20)];
          const context = { name, certainty, source: sourceAt(start), before, after };
          if (rule.accepts?.(value, context) ?? true) found.push({ start, end, value, rule: rule.name });
        }
      }
    }
  }
  return { found, unsettled, openTrigger };
}

/** Also applies the rules across the line breaks that a console puts at its right edge. */
export function scanOutput(text: string, source: TextOrigin): Scan {
  const asGiven = scanText(text, source);
  const lines = unwrapLines(text, fillsConsole);
  if (lines.text.length === text.length) return asGiven;
  const joined = scanText(lines.text, source);
  const wrapped = joined.found.flatMap((found) => lines.split(found).map((span) => ({ ...found, ...span })));
  return {
    found: [...asGiven.found, ...wrapped],
    unsettled: Math.min(asGiven.unsettled, lines.toOriginal(joined.unsettled)),
    openTrigger: Math.min(asGiven.openTrigger, lines.toOriginal(joined.openTrigger)),
  };
}

/** PowerShell's console is 80 or 120 columns wide, and version 5.1 leaves the last one empty. */
const CONSOLE_WIDTHS = [79, 80, 119, 120];
const DOUBLE_WIDTH = /[\u2e80-\ud7ff\uff00-\uff60]/g;

function fillsConsole(line: string): boolean {
  if (line.length < 40 || line.length > 120) return false;
  return CONSOLE_WIDTHS.includes(line.length) || CONSOLE_WIDTHS.includes(line.replace(DOUBLE_WIDTH, "  ").length);
}

function isUndecided({ undecided }: SecretRule, text: string, at: number): boolean {
  if (!undecided) return true;
  undecided.lastIndex = at;
  return undecided.test(text);
}

const lineAbove = (text: string, lineStart: number) => (lineStart < 2 ? 0 : text.lastIndexOf("\n", lineStart - 2) + 1);

function nameEndingAt(text: string, from: number, end: number): string {
  let start = from;
  while (end - start < LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}

function splitValue(whole: string, { parts }: SecretRule): { index: number; value: string }[] {
  if (!parts) return [{ index: 0, value: whole.trimEnd() }];
  return Array.from(whole.matchAll(parts), (part) => ({ index: part.index, value: part[0] }));
}
