// What a finding keeps of the step that led to it.

import type { Redactor } from "../core/redact.ts";
import { shortenMiddle } from "../core/shorten.ts";
import { listErrorLines } from "./detect/output.ts";
import type { AgentStep } from "./event.ts";
import { shortenAndMask } from "./mask.ts";

const LONGEST_LINE = 200;

/** The call and its last errors. It is not masked yet. */
export const quoteStep = ({ input, output, failed }: AgentStep): string =>
  [shortenMiddle(input, 2300, 2500), ...(failed ? listErrorLines(output).slice(-4) : [])].join("\n");

/** Two masked lines: the start of the call and, if it failed, its first error. */
export function summariseStep(redactor: Redactor, step: AgentStep, failed: boolean): string {
  const call = shortenAndMask(redactor, step.label ?? step.input, LONGEST_LINE, 0, step.input);
  const [error = ""] = failed ? listErrorLines(shortenAndMask(redactor, step.output, 1500, 2500, step.input)) : [];
  return [call.split("\n")[0], error.slice(0, LONGEST_LINE)].filter(Boolean).join("\n");
}
