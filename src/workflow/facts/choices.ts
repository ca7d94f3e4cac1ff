// A form has hundreds of fields, and a requirement is about a few. This finds those that the user has named.

import type { Evidence } from "../../core/profile.ts";
import type { Run } from "../run/record.ts";
import { toWholeWordsPattern } from "./wording.ts";

type Choice = NonNullable<Evidence["factChoices"]>[string][number];

/** The values among `choices` that the user has named, in the requirement or in any answer. */
export function listNamedValues(choices: Choice[], run: Run): string[] {
  const usersWords = [
    run.requirement,
    ...run.questions.flatMap(({ answer }) => answer ?? []),
    ...Object.values(run.facts).flatMap(({ value, by }) => (by === "user" ? value : [])),
  ];
  return findNamedChoices(choices, usersWords.join("\n")).map(({ value }) => value);
}

/** Longer names go first, and use up their words: "基本数量必须大于零" names 基本数量, and not 数量 as well. */
function findNamedChoices(choices: Choice[], text: string): Choice[] {
  const names = choices.flatMap((choice) => choice.names).filter((name) => name.length > 1);
  const found = new Set<string>();
  let rest = text;
  for (const name of names.sort((a, b) => b.length - a.length)) {
    const without = rest.replace(matchWholeName(name), "\n");
    if (without !== rest) found.add(name.toLowerCase());
    rest = without;
  }
  return choices.filter((choice) => choice.names.some((name) => found.has(name.toLowerCase())));
}

/** `qty` is not found in `baseqty`. Chinese has no word boundaries, so a Chinese name is found anywhere. */
const matchWholeName = (name: string) => new RegExp(toWholeWordsPattern(name), "gi");
