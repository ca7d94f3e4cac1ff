// Writes the evidence for a proposed loop: the steps that repeat, and what the agent tried between them.
import type { Redactor } from "../../core/redact.ts";
import type { SupervisedEvent } from "../event.ts";
import { describeMessage, describeStep, joinShownParts, type StepSizes } from "./stretch.ts";

/** The agent waits for the answer, so this question is shorter than a review. */
const EVIDENCE_SIZE = 9000;

const MOST_REPEATS_SHOWN = 4;

/** The events before the first repeat say what the agent set out to do, and may hold a repeat that the rule missed. */
const EVENTS_BEFORE = 4;

const REPEATED_STEP: StepSizes = { call: 400, outputStart: 300, outputEnd: 500 };
const OTHER_STEP: StepSizes = { call: 200, outputStart: 60, outputEnd: 140 };

/** The attempted fixes show the root cause, so the latest calls are lengthened to this where there is room. */
const LENGTHENED_CALL = 1500;

/** `stepsAgo` names the repeated steps by their distance from the last one. They are marked "REPEAT". */
export function describeLoopEvidence(
  stretch: readonly SupervisedEvent[],
  stepsAgo: readonly number[],
  redactor: Redactor,
): string {
  const stepPlaces = stretch.flatMap(({ type }, index) => (type === "step" ? [index] : []));
  const repeats = stepsAgo.slice(-MOST_REPEATS_SHOWN).flatMap((ago) => stepPlaces.at(-1 - ago) ?? []);
  const start = Math.max(0, (repeats[0] ?? 0) - EVENTS_BEFORE);
  const latestFirst = [...stretch.keys()].slice(start).reverse();
  const prompt = stretch.findLastIndex(({ type }) => type === "user");

  function describe(index: number, isLengthened: boolean): string {
    const event = stretch[index];
    if (!event || event.type === "end") return "";
    if (event.type !== "step") return describeMessage(event.type, event.text, redactor, index === prompt ? 1000 : 250);

    const isRepeat = repeats.includes(index);
    const sizes = isRepeat ? REPEATED_STEP : OTHER_STEP;
    const text = describeStep(event.step, redactor, isLengthened ? { ...sizes, call: LENGTHENED_CALL } : sizes);
    return isRepeat ? `REPEAT ${text}` : text;
  }

  const shown = new Map<number, string>();
  let room = EVIDENCE_SIZE;
  function showIfItFits(index: number, { isLengthened = false } = {}): void {
    const text = describe(index, isLengthened);
    const growth = text.length - (shown.get(index)?.length ?? 0);
    if (!text || growth > room) return;
    shown.set(index, text);
    room -= growth;
  }

  for (const index of [...repeats, prompt, ...latestFirst]) showIfItFits(index);
  for (const index of latestFirst.slice(0, 4)) showIfItFits(index, { isLengthened: true });
  return joinShownParts(shown);
}
