import type { Question } from "../../core/ask.ts";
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
  return shown.map((option) => {
    const description = option.description ? muted(`  ${toSafeLine(t(option.description), Infinity)}`) : "";
    return {
      mark: accent(`${options.indexOf(option) + 1}. `),
      text: toSafeLine(t(option.label), Infinity) + description,
    };
  });
}

function drawHint(question: Question, { t, muted }: Theme): ScreenRow[] {
  const { options, multiple, custom, secret } = question;
  const otherwise = custom ? m.ownAnswer : isSearched(question) && m.orSearch;
  const how = options.length ? [multiple ? m.typeNumbers : m.typeNumber, otherwise] : [m.typeText];
  const parts = [...how, secret && m.hidden, m.emptyDeclines].flatMap((part) => (part ? t(part) : []));
  return markRows(" ", parts.join(" · "), muted);
}

/** The values that a typed line gives; none where it is no answer. After a space, a number is the user's own text. */
export function parseTypedAnswer({ options, multiple, custom }: Question, line: string): string[] {
  const chosen: string[] = [];
  let rest = custom ? line.trimEnd() : line.trim();
  while (multiple || chosen.length === 0) {
    const [read = "", digits = ""] = rest.match(multiple ? /^([\d０-９]+)\s*(?:[,，、]\s*|$)/ : /^([\d０-９]+)$/) ?? [];
    const option = options[Number(digits.normalize("NFKC")) - 1];
    if (!option) break;
    chosen.push(option.value);
    rest = rest.slice(read.length);
  }
  if (rest && !custom) return [];
  return [...new Set(chosen), ...(rest ? [rest.trim()] : [])];
}
