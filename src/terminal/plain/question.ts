import type { Question } from "../../core/ask.ts";
import { oneLine } from "../harmless.ts";
import type { Look } from "../look.ts";
import { m } from "../messages.ts";
import { bodyRows } from "../question-body.ts";
import { indented, marked, type ScreenRow } from "../rows.ts";
import { isSearched, searchOptions } from "../search.ts";

export function questionRows(question: Question, look: Look): ScreenRow[] {
  const { t, accent, bold } = look;
  const options = optionRows(question, question.options, look);
  return [
    ...marked(accent("?"), t(question.title), bold),
    ...indented([...bodyRows(question, look), ...options]),
    ...hintRows(question, look),
  ];
}

/** What follows a line that is no answer: the options that it finds, under their own numbers, and how to answer. */
export function unansweredRows(question: Question, line: string, look: Look): ScreenRow[] {
  if (!isSearched(question)) return hintRows(question, look);
  const found = optionRows(question, searchOptions(question.options, line, look), look);
  return [...(found.length ? indented(found) : marked(" ", look.t(m.noMatch))), ...hintRows(question, look)];
}

function optionRows({ options }: Question, shown: Question["options"], { t, accent, muted }: Look): ScreenRow[] {
  return shown.map((option) => {
    const description = option.description ? muted(`  ${oneLine(t(option.description), Infinity)}`) : "";
    return { mark: accent(`${options.indexOf(option) + 1}. `), text: oneLine(t(option.label), Infinity) + description };
  });
}

function hintRows(question: Question, { t, muted }: Look): ScreenRow[] {
  const { options, multiple, custom, secret } = question;
  const otherwise = custom ? m.ownAnswer : isSearched(question) && m.orSearch;
  const how = options.length ? [multiple ? m.typeNumbers : m.typeNumber, otherwise] : [m.typeText];
  const parts = [...how, secret && m.hidden, m.emptyDeclines].flatMap((part) => (part ? t(part) : []));
  return marked(" ", parts.join(" · "), muted);
}

/** The values that a typed line gives; none where it is no answer. After a space, a number is the user's own text. */
export function readAnswer({ options, multiple, custom }: Question, line: string): string[] {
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
