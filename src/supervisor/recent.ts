import { shortenMiddle } from "../core/shorten.ts";
import { removeInjectedText } from "./advice.ts";
import type { SupervisedEvent } from "./event.ts";

const MOST_EVENTS = 300;

/** How many characters are kept of each end of a text. */
const KEPT_OF_A_TEXT = 3500;

/** A call may hold written code, which the side model sees whole where it fits. */
const KEPT_OF_A_CALL = 6000;

export type RecentEvents = ReturnType<typeof createRecentEvents>;

/** The end of the conversation, in memory only, for the side model. */
export function createRecentEvents() {
  const events: SupervisedEvent[] = [];
  let turn = 0;

  function dropOldest() {
    // The prompt that a long run of steps answers is the last thing to go.
    const startsWithLatestPrompt = events.findLastIndex(({ type }) => type === "user") === 0;
    events.splice(startsWithLatestPrompt ? 1 : 0, 1);
  }

  return {
    /** How many prompts the user has sent. */
    turn: () => turn,
    /** The events of the last so many turns. */
    stretch: (turns: number) => takeLastTurns(events, turns),
    /** Whether anything older would add nothing to such a stretch. */
    covers: (turns: number) => turn >= turns || (turn > 0 && events.length === MOST_EVENTS),
    add(event: SupervisedEvent): void {
      if (event.type === "user") turn++;
      if (event.type !== "end") events.push(shortenEvent(event));
      if (events.length > MOST_EVENTS) dropOldest();
    },
    clear(): void {
      events.length = 0;
    },
  };
}

export function takeLastTurns(events: readonly SupervisedEvent[], turns: number): SupervisedEvent[] {
  const turnStarts = events.flatMap(({ type }, index) => (type === "user" ? [index] : []));
  return events.slice(turnStarts.at(-turns) ?? 0);
}

function shortenEvent(event: Exclude<SupervisedEvent, { type: "end" }>): SupervisedEvent {
  if (event.type !== "step") return { ...event, text: copyEnds(event.text, KEPT_OF_A_TEXT) };
  const input = copyEnds(event.step.input, KEPT_OF_A_CALL);
  const output = copyEnds(event.step.output, KEPT_OF_A_TEXT);
  return { type: "step", step: { ...event.step, input, output } };
}

/** A slice of a string keeps the whole of it in memory, and a copy does not. */
function copyEnds(text: string, length: number): string {
  return structuredClone(shortenMiddle(removeInjectedText(text), length, length));
}
