import { shortenMiddle } from "../core/shorten.ts";
import { removeInjectedText } from "./advice.ts";
import type { SupervisedEvent } from "./event.ts";

const MOST_HAPPENINGS = 300;
const KEPT = 3500;
/** A call may hold written code, which the side model sees whole where it fits. */
const KEPT_OF_A_CALL = 6000;

export type RecentEvents = ReturnType<typeof createRecentEvents>;

/** The end of the conversation, in memory only, for the side model. */
export function createRecentEvents() {
  const happenings: SupervisedEvent[] = [];
  let turn = 0;
  return {
    /** How many prompts the user has sent. */
    turn: () => turn,
    stretch: (turns: number) => takeLastTurns(happenings, turns),
    /** Whether anything older would add nothing to such a stretch. */
    covers: (turns: number) => turn >= turns || (turn > 0 && happenings.length === MOST_HAPPENINGS),
    add(happening: SupervisedEvent): void {
      if (happening.type === "user") turn++;
      if (happening.type !== "end") happenings.push(shortened(happening));
      // The prompt that a long run of steps answers is the last thing to go.
      const keepsPrompt = happenings.findLastIndex(({ type }) => type === "user") === 0;
      if (happenings.length > MOST_HAPPENINGS) happenings.splice(keepsPrompt ? 1 : 0, 1);
    },
    clear: () => void happenings.splice(0),
  };
}

export function takeLastTurns(happenings: readonly SupervisedEvent[], turns: number): SupervisedEvent[] {
  const starts = happenings.flatMap(({ type }, index) => (type === "user" ? index : []));
  return happenings.slice(starts.at(-turns) ?? 0);
}

function shortened(happening: Exclude<SupervisedEvent, { type: "end" }>): SupervisedEvent {
  // A slice of a string keeps the whole of it in memory; a copy does not.
  const short = (text: string, each = KEPT) => structuredClone(shortenMiddle(removeInjectedText(text), each, each));
  if (happening.type !== "step") return { ...happening, text: short(happening.text) };
  const { step } = happening;
  return { type: "step", step: { ...step, input: short(step.input, KEPT_OF_A_CALL), output: short(step.output) } };
}
