import { say } from "../../../core/language.ts";
import { type LoopRule, type RepeatCounter, remember } from "../rule.ts";

/** Runs that are more steps apart than this are a check that is repeated now and then, not attempts at one thing. */
const LONGEST_GAP = 8;

/** A script exits with 0 and prints the same, whatever is changed: a wrong result that no error marks. */
export const noEffect: LoopRule = {
  name: "no-effect",
  describe: (repeats) =>
    say(
      `可能陷入循环：改动之后，脚本已 ${repeats} 次输出相同的结果。`,
      `A possible loop: a script has printed the same ${repeats} times, whatever was changed.`,
    ),
  advise: (repeats) =>
    `This script has now printed the same ${repeats} times, whatever you changed. If that is the result you want, carry on. If not, you are in a loop: before another edit, check that the script reaches the code that you are changing.`,
  advisesOnce: true,
  createCounter,
};

function createCounter(): RepeatCounter {
  /** Each script's latest run, by its call. */
  const lastRuns = new Map<string, { result: string; repeats: number; step: number }>();
  let lastChange = -1;

  return {
    seeUserMessage: () => lastRuns.clear(),
    see({ call, result, changes, probes, failure }, step) {
      if (changes) lastChange = step;

      const lastRun = lastRuns.get(call);
      const printsTheSame = lastRun?.result === result && step - lastRun.step <= LONGEST_GAP;
      const ignoresAChange = printsTheSame && lastChange > lastRun.step;
      let repeats = printsTheSame ? lastRun.repeats : 1;
      if (ignoresAChange) repeats++;

      if (probes) remember(lastRuns, call, { result, repeats, step });
      else if (!failure) lastRuns.delete(call);
      return ignoresAChange ? { key: result, repeats } : undefined;
    },
  };
}
