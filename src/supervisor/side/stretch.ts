// Writes a stretch of conversation as the side model reads it: bounded, masked, and without anything that was recalled.
import type { Redactor } from "../../core/redact.ts";
import type { AgentStep, SupervisedEvent } from "../event.ts";
import { shortenAndMask } from "../mask.ts";

/** The most of a conversation that one request shows, in characters. */
export const STRETCH_SIZE = 12_000;

/** Every call that is shown gets this many characters. The latest get more where there is room, so written code is whole. */
const SHORT_CALL = 800;

/** What the user said is kept first, but takes at most this share of a request. */
const USER_SHARE = 0.4;

/** The latest events leave this share to older failures. */
const OLDER_FAILURES_SHARE = 0.2;

/** Long code leaves this share to the steps before it. */
const SHARE_BEFORE_CODE = 0.1;

/** Room for the blank line and the "[…]" that may come with each part. */
const SEPARATOR_SIZE = 8;

/** A call that gives stored lessons: `kd_lessons`, `mcp__kcode__kd_search` or `kcode lessons search`. */
const SHOWS_LESSONS =
  /^\W*(?:\w+__|kcode[._])?kd_(?:lessons|search)\b|\bkcode (?:lessons|tool kd_(?:lessons|search))\b/;

/** How many characters of a step are shown. */
export interface StepSizes {
  call: number;
  outputStart: number;
  outputEnd: number;
}

/** For a review or a lesson. What does not fit into `size` is left out, the oldest first. */
export function describeConversation(
  stretch: readonly SupervisedEvent[],
  redactor: Redactor,
  size = STRETCH_SIZE,
): string {
  const shown = new Map<number, string>();
  const events = stretch.filter(({ type }) => type !== "end");
  const latestFirst = [...events.entries()].reverse();
  let room = size;

  /** Shows the wanted events, from the latest back, until only `reserve` characters are left. */
  function show(isWanted: (event: SupervisedEvent) => boolean, reserve: number): void {
    for (const [index, event] of latestFirst) {
      if (shown.has(index) || !isWanted(event)) continue;
      let text = describeEvent(event, redactor, SHORT_CALL);
      if (room - text.length < reserve) return;

      const spare = Math.floor(room - text.length - size * SHARE_BEFORE_CODE);
      if (spare > 0 && text.length > SHORT_CALL) text = describeEvent(event, redactor, SHORT_CALL + spare);
      shown.set(index, text);
      room -= text.length + SEPARATOR_SIZE;
    }
  }

  show(({ type }) => type === "user", size * (1 - USER_SHARE));
  show(() => true, size * OLDER_FAILURES_SHARE);
  show((event) => event.type === "step" && event.step.failed, 0);
  show(() => true, 0);
  return joinShownParts(shown);
}

/** Joins the parts in the order of their places, with "[…]" wherever some are left out. */
export function joinShownParts(shown: ReadonlyMap<number, string>): string {
  const inOrder = [...shown].sort(([a], [b]) => a - b);
  const parts = inOrder.flatMap(([index, text]) => (index === 0 || shown.has(index - 1) ? [text] : ["[…]", text]));
  // A file or a page that the agent read must not be able to end the conversation and speak for kcode.
  const escaped = parts.join("\n\n").replace(/<(?=\/?conversation)/gi, "&lt;");
  return `<conversation>\n${escaped}\n</conversation>`;
}

export function describeStep(step: AgentStep, redactor: Redactor, sizes: StepSizes): string {
  const { tool, input, output, failed } = step;
  const callEnd = Math.floor(sizes.call * 0.375);
  const call = shortenAndMask(redactor, input, sizes.call - callEnd, callEnd, input);
  const result = SHOWS_LESSONS.test(input.slice(0, 300))
    ? "(stored lessons, left out)"
    : shortenAndMask(redactor, output, sizes.outputStart, sizes.outputEnd, input);
  return `[${tool}${failed ? ", FAILED" : ""}] ${call}\n${result}`;
}

export function describeMessage(type: "user" | "answer", text: string, redactor: Redactor, size: number): string {
  const speaker = type === "user" ? "user" : "agent";
  return `[${speaker}] ${shortenAndMask(redactor, text, size * 0.6, size * 0.4)}`;
}

function describeEvent(event: SupervisedEvent, redactor: Redactor, callSize: number): string {
  if (event.type === "end") return "";
  if (event.type !== "step") return describeMessage(event.type, event.text, redactor, 2000);
  const [outputStart, outputEnd] = event.step.failed ? [400, 800] : [200, 200];
  return describeStep(event.step, redactor, { call: callSize, outputStart, outputEnd });
}
