import { say } from "../../../core/language.ts";
import { type LoopRule, type RepeatCounter, remember } from "../rule.ts";

const LONGEST_CYCLE = 60;

/** After this many steps in a row with nothing new, a cycle is recognised without waiting for its whole round. */
const STALE_STEPS_IN_A_CYCLE = 4;

/** The latest time that a call gave a certain result. */
interface Sighting {
  step: number;
  repeats: number;
  /** Nothing new had come since the time before. */
  wasPureRepeat: boolean;
}

/** Calls give only what they gave before: one call over and over, or a cycle of any length. */
export const noProgress: LoopRule = {
  name: "no-progress",
  describe: (repeats) =>
    say(
      `陷入循环：相同的调用已 ${repeats} 次得到相同结果。`,
      `A loop: the same calls have given the same results ${repeats} times.`,
    ),
  advise: (repeats) =>
    `You are in a loop: the same calls have now given the same results ${repeats} times, and show nothing new. Do not repeat them. Say what you already know and what is missing, then act on it or take a different approach. If you are waiting for something, sleep between checks.`,
  createCounter,
};

function createCounter(): RepeatCounter {
  const sightings = new Map<string, Sighting>();
  /** How many steps in a row have brought nothing new. */
  let staleSteps = 0;
  let lastWait = -1;
  let lastChange = -1;
  let lastNewChange = -1;

  /** The agent has waited since it saw this result, and has changed nothing new. */
  const isPolling = ({ step }: Sighting) => lastWait > step && lastNewChange <= step;

  /**
   * New work in between makes another look reasonable. So a repeat is useless only where the steps before it brought
   * nothing new either, or where a single other call has interrupted the repeating, as in A A B A.
   */
  function isUseless(earlier: Sighting, step: number): boolean {
    const distance = step - earlier.step;
    return staleSteps >= Math.min(STALE_STEPS_IN_A_CYCLE, distance) || (earlier.wasPureRepeat && distance === 2);
  }

  return {
    seeUserMessage() {
      sightings.clear();
      staleSteps = 0;
    },
    see({ result, waits, changes }, step) {
      const earlier = sightings.get(result);
      const note = (repeats: number, wasPureRepeat = false) =>
        remember(sightings, result, { repeats, step, wasPureRepeat }, LONGEST_CYCLE);

      if (waits) lastWait = step;
      if (changes) lastChange = step;
      if (changes && !earlier) lastNewChange = step;

      if (!earlier || isPolling(earlier)) {
        staleSteps = 0;
        note(1);
        return undefined;
      }

      staleSteps++;
      const checksAChange = !changes && lastChange > earlier.step;
      if (checksAChange || !isUseless(earlier, step)) {
        note(checksAChange ? 1 : 2);
        return undefined;
      }

      const repeats = earlier.repeats + 1;
      note(repeats, staleSteps >= step - earlier.step);
      return { key: result, repeats };
    },
  };
}
