import { mapPhrase } from "../core/language.ts";
import type { SupervisorFinding } from "./finding.ts";

/** A shorter run of characters is a name or a common phrase. */
const QUOTATION_LENGTH = 24;

/**
 * The side model's finding as it may be stored: each passage that it copied from what it was `shown` is left out,
 * unless the finding's excerpt has it anyway.
 */
export function removeQuotations(finding: SupervisorFinding, shown: string): SupervisorFinding {
  const passages = new Set(listPassageStarts(shown).map((start) => shown.slice(start, start + QUOTATION_LENGTH)));
  const { excerpt = "" } = finding;

  function hideQuotations(text: string): string {
    const hidden = Array.from({ length: text.length }, () => false);
    for (const start of listPassageStarts(text)) {
      if (passages.has(text.slice(start, start + QUOTATION_LENGTH))) hidden.fill(true, start, start + QUOTATION_LENGTH);
    }
    // A copied passage may reach into the excerpt's words, which stay.
    for (const start of listPassageStarts(text)) {
      if (excerpt.includes(text.slice(start, start + QUOTATION_LENGTH)))
        hidden.fill(false, start, start + QUOTATION_LENGTH);
    }
    const markGap = (index: number) => (hidden[index - 1] ? "" : "[…]");
    return hidden.map((isHidden, index) => (isHidden ? markGap(index) : text[index])).join("");
  }

  const { message, advice } = finding;
  return { ...finding, message: mapPhrase(message, hideQuotations), advice: advice && hideQuotations(advice) };
}

const listPassageStarts = ({ length }: string) =>
  Array.from({ length: length - QUOTATION_LENGTH + 1 }, (_, start) => start);
