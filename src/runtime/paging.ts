// A result that is too big for the window reaches the model a page at a time. The whole of it waits in the log.

import { Failure } from "../core/failure.ts";
import type { FeatureLog } from "../core/feature-log.ts";
import { localize } from "../core/language.ts";
import { int, obj } from "../core/schema.ts";
import { defineTool, type ToolOutcome } from "../core/tool.ts";
import { takeBytes } from "./estimate.ts";
import { m } from "./messages.ts";

const KIND = "long-result";
const FOOTER_BYTES = 150;

export const hasPagedResults = (log: FeatureLog): boolean => log.read(KIND).length > 0;

/** The outcome as it is where its text fits `maxBytes`, and otherwise with the text's first page. */
export function pageIfLong(outcome: ToolOutcome, maxBytes: number, log: FeatureLog): ToolOutcome {
  const text = localize(outcome.text, "en");
  if (Buffer.byteLength(text) <= maxBytes) return outcome;
  log.append(KIND, text);
  return { ...outcome, text: cutPage(text, log.read(KIND).length, 0, maxBytes) };
}

export const declareReadMore = (currentLog: () => FeatureLog) =>
  defineTool({
    name: "read_more",
    description: "Read the next page of a long result.",
    parameters: obj({ result: int({ minimum: 1 }), offset: int({ minimum: 0 }) }),
    effect: "read",
    subject: ({ result }) => String(result),
    async run({ result, offset }, { maxResultBytes = Infinity }) {
      const text = currentLog().read(KIND)[result - 1]?.data;
      if (typeof text !== "string" || offset >= text.length) throw new Failure("not_found", m.noSuchPage);
      return { text: cutPage(text, result, offset, maxResultBytes) };
    },
  });

function cutPage(text: string, result: number, offset: number, maxBytes: number): string {
  const rest = text.slice(offset);
  if (Buffer.byteLength(rest) <= maxBytes) return rest;

  const longest = takeBytes(rest, maxBytes - FOOTER_BYTES);
  const lineEnd = longest.lastIndexOf("\n") + 1;
  // A page ends with a line, unless that would waste half of it.
  const page = lineEnd > longest.length / 2 ? longest.slice(0, lineEnd) : longest;
  const next = JSON.stringify({ result, offset: offset + page.length });
  return `${page}\n[${rest.length - page.length} more characters did not fit. To go on, call read_more ${next}.]`;
}
