import { say } from "../../../core/language.ts";
import type { AgentStep } from "../../event.ts";
import {
  hasErrorWord,
  listMessageLines,
  looksSuccessful,
  maskVolatile,
  normaliseErrorLine,
  sampleOutput,
} from "../output.ts";
import { type LoopRule, type RepeatCount, type RepeatCounter, remember, type StepOutcome } from "../rule.ts";

/** A line that has not shown for this many steps is forgotten. */
const LONGEST_GAP = 20;

/** A shorter line, such as "1 error", is in too many outputs to mean anything. */
const SHORTEST_LINE = 12;

/** Only a line's start is compared, since its end often quotes the attempt. */
const COMPARED_LENGTH = 60;

/**
 * One line comes back while the calls and the rest of their output change. That is how a wrong result looks where no
 * exit status marks it, and an error that stays among others that change. It is also how a banner looks.
 */
export const similarOutput: LoopRule = {
  name: "similar-output",
  describe: (repeats) =>
    say(`陷入循环：相似的结果已出现 ${repeats} 次。`, `A loop: much the same result has come back ${repeats} times.`),
  advise: (repeats) =>
    `You are in a loop: much the same result has now come back ${repeats} times, although the attempts differed. Do not try another variation. Name the assumption that all your attempts shared, check it, and then take a different approach.`,
  needsConfirmation: true,
  findClues,
  createCounter,
};

/** The first and last errors of an output, and its last lines, where a result usually stands. */
function findClues({ output }: AgentStep, { tool, result, failure, looks, waits, undoes }: StepOutcome): string[] {
  if (waits || (undoes && !failure)) return [];
  if (looks && !failure) return [result];
  if ((tool === "edit" || tool === "write") && !failure) return [];

  const lines = listMessageLines(maskVolatile(sampleOutput(output)));
  const errors = lines.filter(hasErrorWord);
  const ending = lines.slice(-3);
  const endsWell = !failure && looksSuccessful(ending.join("\n"));
  if (endsWell) return [];

  const telling = [...errors.slice(0, 3), ...errors.slice(-3), ...ending]
    .filter((line) => line.length >= SHORTEST_LINE)
    .map((line) => normaliseErrorLine(line).slice(0, COMPARED_LENGTH));
  return [...telling, lines.join("\n") || result];
}

function createCounter(): RepeatCounter {
  const seen = new Map<string, { repeats: number; lastSeen: number }>();
  let lastChange = -1;

  return {
    seeUserMessage: () => seen.clear(),
    see({ looks, changes, failure }, step, clues) {
      if (changes) lastChange = step;
      // To read something again after a change is no repeat.
      const oldestThatCounts = looks && !failure ? Math.max(lastChange, step - LONGEST_GAP) : step - LONGEST_GAP;

      let commonest: RepeatCount | undefined;
      for (const key of clues) {
        const earlier = seen.get(key);
        const isRecent = earlier !== undefined && earlier.lastSeen >= oldestThatCounts;
        const repeats = isRecent ? earlier.repeats + 1 : 1;
        remember(seen, key, { repeats, lastSeen: step });
        if (repeats > (commonest?.repeats ?? 1)) commonest = { key, repeats };
      }
      return commonest;
    },
  };
}
