// Applies the rules of rules/ to a text.
import { type Certainty, judgeName } from "./names.ts";
import { SECRET_RULES } from "./rules/index.ts";
import { SECRET_NAME_TRIGGER } from "./rules/pieces.ts";
import type { SecretRule } from "./rules/rule.ts";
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
  /** For a stream: from this offset on, text that has yet to come could still turn what stands there into a secret. */
  unsettled: number;
  /** For a stream: where the trigger is of a value that runs to the end of the text. With none, the text's length. */
  openTrigger: number;
}

const RULES_BY_TRIGGER = [...new Set(SECRET_RULES.map(({ trigger }) => trigger))].map((trigger) => ({
  trigger,
  rules: SECRET_RULES.filter((rule) => rule.trigger === trigger),
}));

/** A rule does not look again inside a match this long, or a text of nothing but triggers would take quadratic time. */
const LONG_MATCH = 100;
const LONGEST_NAME = 80;
const CONTEXT_LENGTH = 20;

export function scanText(text: string, source: TextOrigin): Scan {
  const scan: Scan = { found: [], unsettled: text.length, openTrigger: text.length };
  const getSourceAt = locateSources(text, source);
  const lastLine = Math.max(text.lastIndexOf("\n"), text.slice(0, -1).lastIndexOf("\r")) + 1;
  const twoLinesUp = findLineAbove(text, findLineAbove(text, lastLine));

  /** Finished lines are always passed on, so a stream holds back no more than its last line. */
  function holdBackFrom(offset: number): void {
    scan.unsettled = Math.min(scan.unsettled, Math.max(offset, lastLine));
  }

  function applyRules(trigger: RegExp, rules: SecretRule[]): void {
    const isName = trigger === SECRET_NAME_TRIGGER;
    // Only a name can have its value on a later line.
    const nearEnd = isName ? twoLinesUp : lastLine;
    const skipUntil = new Map<SecretRule, number>();

    // `matchAll` would copy the expression, which costs more than searching a short text.
    trigger.lastIndex = 0;
    for (let hit = trigger.exec(text); hit; hit = trigger.exec(text)) {
      const triggerEnd = hit.index + hit[0].length;
      const name = isName ? readWholeName(text, hit.index, triggerEnd) : hit[0];
      const certainty = isName ? judgeName(name) : "password";
      if (!certainty) continue;

      const mayNeedHolding = triggerEnd >= nearEnd && triggerEnd < scan.unsettled;
      if (mayNeedHolding && rules.some((rule) => isUndecided(rule, text, triggerEnd))) holdBackFrom(triggerEnd);

      for (const rule of rules) {
        if (triggerEnd < (skipUntil.get(rule) ?? 0)) continue;
        rule.pattern.lastIndex = triggerEnd;
        const value = rule.pattern.exec(text)?.groups?.value;
        if (!value) continue;

        const valueEnd = rule.pattern.lastIndex;
        if (value.length > LONG_MATCH) skipUntil.set(rule, valueEnd);
        if (valueEnd === text.length) {
          scan.openTrigger = Math.min(scan.openTrigger, hit.index);
          holdBackFrom(triggerEnd);
        }
        for (const part of splitValue(value, rule)) {
          keepIfSecret(rule, part.value, valueEnd - value.length + part.index, name, certainty);
        }
      }
    }
  }

  function keepIfSecret(rule: SecretRule, value: string, start: number, name: string, certainty: Certainty): void {
    const end = start + value.length;
    const isMaskedAlready = value.includes("[kcode") || text.startsWith(MASK_START, end);
    if (!value || isMaskedAlready || isReference(value)) return;

    const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
    const after = text.slice(end, end + CONTEXT_LENGTH);
    const context = { name, certainty, source: getSourceAt(start), before, after };
    if (rule.accepts?.(value, context) ?? true) scan.found.push({ start, end, value, rule: rule.name });
  }

  for (const { trigger, rules } of RULES_BY_TRIGGER) {
    const applicable = rules.filter(({ onlyIn }) => onlyIn?.(source) ?? true);
    if (applicable.length > 0) applyRules(trigger, applicable);
  }
  return scan;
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

function findLineAbove(text: string, lineStart: number): number {
  return lineStart < 2 ? 0 : text.lastIndexOf("\n", lineStart - 2) + 1;
}

/** The trigger finds only a name's end. This reads back to its start: `password` becomes `db.password`. */
function readWholeName(text: string, from: number, end: number): string {
  let start = from;
  while (end - start < LONGEST_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}

function splitValue(whole: string, { parts }: SecretRule): { index: number; value: string }[] {
  if (!parts) return [{ index: 0, value: whole.trimEnd() }];
  return Array.from(whole.matchAll(parts), (part) => ({ index: part.index, value: part[0] }));
}
