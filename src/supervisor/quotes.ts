import { mapPhrase } from "../core/language.ts";
import type { SupervisorFinding } from "./finding.ts";

/** A shorter run of characters is a name or a common phrase. */
const QUOTE = 24;

/**
 * The side model's finding as it may be stored: each passage that it copied from what it was `shown` is left out,
 * unless the finding's excerpt has it anyway.
 */
export function removeQuotations(finding: SupervisorFinding, shown: string): SupervisorFinding {
  const passages = new Set(startsIn(shown).map((start) => shown.slice(start, start + QUOTE)));
  const { excerpt = "" } = finding;

  function cut(text: string): string {
    const hidden = Array.from({ length: text.length }, () => false);
    for (const start of startsIn(text)) {
      if (passages.has(text.slice(start, start + QUOTE))) hidden.fill(true, start, start + QUOTE);
    }
    // A copied passage may reach into the excerpt's words, which stay.
    for (const start of startsIn(text)) {
      if (excerpt.includes(text.slice(start, start + QUOTE))) hidden.fill(false, start, start + QUOTE);
    }
    const markGap = (index: number) => (hidden[index - 1] ? "" : "[…]");
    return hidden.map((isHidden, index) => (isHidden ? markGap(index) : text[index])).join("");
  }

  const { message, advice } = finding;
  return { ...finding, message: mapPhrase(message, cut), advice: advice && cut(advice) };
}

const startsIn = ({ length }: string) => Array.from({ length: length - QUOTE + 1 }, (_, start) => start);
