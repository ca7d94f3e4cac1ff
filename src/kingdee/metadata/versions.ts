import { isDeepStrictEqual } from "node:util";
import type { BilingualText } from "../../core/language.ts";
import type { Design } from "./design.ts";
import { getReferenceKey } from "./design-set.ts";
import { m } from "./messages.ts";

/** A folder may hold a form and its backup. The one that was saved last counts. With no dates, the one read last does. */
export function pickNewestDesigns(all: readonly Design[]): { designs: Design[]; notes: BilingualText[] } {
  const newest = new Map<string, Design>();
  const notes: BilingualText[] = [];
  for (const design of all) {
    const key = `${getReferenceKey(design)} ${design.part}`;
    const earlier = newest.get(key) ?? design;
    const [dropped, kept] = Number(earlier.saved) > Number(design.saved) ? [design, earlier] : [earlier, design];
    newest.set(key, kept);
    if (!isDeepStrictEqual(dropped.elements, kept.elements)) {
      notes.push(m.replaced(kept.formId ?? kept.id, dropped.source.label, kept.source.label));
    }
  }
  return { designs: [...newest.values()], notes };
}
