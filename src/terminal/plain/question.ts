import type { Question } from "../../core/ask.ts";
import type { Phrase } from "../../core/language.ts";
import { toSafeLine } from "../escape.ts";
import { m } from "../messages.ts";
import { drawQuestionBody } from "../question-body.ts";
import { indentRows, markRows, type ScreenRow } from "../rows.ts";
import { isSearched, searchOptions } from "../search.ts";
import type { Theme } from "../theme.ts";

export function drawQuestion(question: Question, theme: Theme): ScreenRow[] {
  const { t, accent, bold } = theme;
  const options = drawOptions(question, question.options, theme);
  return [
    ...markRows(accent("?"), t(question.title), bold),
    ...indentRows([...drawQuestionBody(question, theme), ...options]),
    ...drawHint(question, theme),
  ];
}

/** What follows a line that is no answer: the options that it finds, under their own numbers, and how to answer. */
export function drawUnanswered(question: Question, line: string, theme: Theme): ScreenRow[] {
  if (!isSearched(question)) return drawHint(question, theme);
  const found = drawOptions(question, searchOptions(question.options, line, theme), theme);
  return [...(found.length ? indentRows(found) : markRows(" ", theme.t(m.noMatch))), ...drawHint(question, theme)];
}

function drawOptions({ options }: Question, shown: Question["options"], { t, accent, muted }: Theme): ScreenRow[] {
  const numbers = new Map(options.map((option, index) => [option, index + 1]));
  return shown.map((option) => {
    const label = toSafeLine(t(option.label), Infinity);
    const description = option.description ? muted(`  ${toSafeLine(t(option.description), Infinity)}`) : "";
    return { mark: accent(`${numbers.get(option)}. `), text: label + description };
  });
}

function drawHint(question: Question, { t, muted }: Theme): ScreenRow[] {
  const { options, multiple, custom, secret } = question;
  const parts: Phrase[] = [];
  if (options.length === 0) {
    parts.push(m.typeText);
  } else {
    parts.push(multiple ? m.typeNumbers : m.typeNumber);
    if (custom) parts.push(m.ownAnswer);
    else if (isSearched(question)) parts.push(m.orSearch);
  }
  if (secret) parts.push(m.hidden);
  parts.push(m.emptyDeclines);
  return markRows(" ", parts.map(t).join(" · "), muted);
}

// An input method may give full-width digits and commas.
const ONLY_A_NUMBER = /^([\d０-９]+)$/;
const NUMBER_IN_LIST = /^([\d０-９]+)\s*(?:[,，、]\s*|$)/;

/**
 * Gives the values that a typed line stands for, and none where it is no answer. Where several may be chosen,
 * "1, 3, later" is two options and the user's own text. After a space, a number is the user's own text too.
 */
export function parseTypedAnswer({ options, multiple, custom }: Question, line: string): string[] {
  const chosen: string[] = [];
  let rest = custom ? line.trimEnd() : line.trim();
  while (multiple || chosen.length === 0) {
    const [read = "", digits = ""] = rest.match(multiple ? NUMBER_IN_LIST : ONLY_A_NUMBER) ?? [];
    const option = options[Number(digits.normalize("NFKC")) - 1];
    if (!option) break;
    chosen.push(option.value);
    rest = rest.slice(read.length);
  }

  const values = [...new Set(chosen)];
  if (!rest) return values;
  return custom ? [...values, rest.trim()] : [];
}
