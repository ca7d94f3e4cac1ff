// Plants one fault at a time, and sees which changed lines the check notices.
import type { Phrase } from "../../core/language.ts";
import type { FileContents } from "../copy/copy.ts";
import { m } from "../messages.ts";
import type { Proof } from "../proof.ts";
import { type Runner, WHOLE_CHECK } from "../runner.ts";
import type { FaultCache, FaultOutcome } from "./cache.ts";
import type { PlantedFault } from "./fault.ts";
import type { FaultLine } from "./plan.ts";

export type FaultResults = Pick<Proof, "noticed" | "unnoticed" | "untried">;

export interface FaultTrial {
  runner: Runner;
  /** The steps of the check that depend on the change. Another step's objection to a fault does not count. */
  decidingSteps: ReadonlySet<number>;
  cache: FaultCache;
  seconds: number;
}

/** How far the trial of one changed line has got. */
interface LineState {
  line: FaultLine;
  waiting: PlantedFault[];
  isNoticed: boolean;
  /** The first fault with which the check passed. */
  missed?: PlantedFault;
  ranOutOfTime: boolean;
}

/** While every fault so far has been invalid, this many are tried even after the time is up. */
const MAX_TRIES_FOR_ONE_RESULT = 4;

/** Every line gets its first fault before any gets a second. A line is done once a fault in it is noticed. */
export async function tryFaults(lines: FaultLine[], trial: FaultTrial): Promise<FaultResults> {
  const states = lines.map(
    (line): LineState => ({ line, waiting: [...line.faults], isNoticed: false, ranOutOfTime: false }),
  );
  const deadline = performance.now() + trial.seconds * 1000;
  let tries = 0;
  let hasResult = false;
  const hasTime = () => performance.now() < deadline || (!hasResult && tries < MAX_TRIES_FOR_ONE_RESULT);
  const formatterByPath = new Map<string, boolean>();

  async function findOutcome(line: FaultLine, fault: PlantedFault, number: number) {
    const key = [line.path, fault.edit, fault.footer];
    const cached = trial.cache.get(key);
    if (cached || !hasTime()) return cached;

    const outcome = await tryFault(line, fault, trial, m.withFault(`${line.path}:${line.line}`, number, lines.length));
    trial.cache.set(key, outcome);
    tries++;
    hasResult ||= outcome !== "invalid";
    return outcome;
  }

  async function hasFormatter({ path, addUntidyEnd }: FaultLine): Promise<boolean> {
    const objects =
      formatterByPath.get(path) ?? (await findFailures(trial, path, addUntidyEnd(), m.withOtherSpacing)).length > 0;
    formatterByPath.set(path, objects);
    return objects;
  }

  while (states.some(({ waiting }) => waiting.length > 0)) {
    for (const [index, state] of states.entries()) {
      const { line } = state;
      const fault = state.waiting.shift();
      if (!fault) continue;

      const outcome = await findOutcome(line, fault, index + 1);
      if (outcome === undefined) state.ranOutOfTime = true;
      if (outcome === "unnoticed") state.missed ??= fault;
      if (outcome === "noticed") {
        state.isNoticed = true;
        state.waiting = [];
      }
      const mayTryTokens = outcome === "invalid" && line.tokenFaults.length > 0 && !line.tokenFaults.includes(fault);
      if (mayTryTokens && (await hasFormatter(line))) state.waiting = [...line.tokenFaults];
    }
  }
  return summariseLines(states);
}

/**
 * The check has noticed a fault where it fails with the fault and passes with its control. Where it fails with both,
 * it objects to the text, as a compiler does, and the fault is invalid.
 */
async function tryFault(
  line: FaultLine,
  fault: PlantedFault,
  trial: FaultTrial,
  progress: Phrase,
): Promise<FaultOutcome> {
  const failures = await findFailures(trial, line.path, line.render(fault.edit, fault.footer), progress);
  if (failures.length === 0) return "unnoticed";

  const control = fault.control && line.render(fault.control, fault.footer);
  const controlFailures = control ? await findFailures(trial, line.path, control, progress) : [];
  const failsForFaultAlone = failures.some((step) => !controlFailures.includes(step));
  if (failsForFaultAlone && !controlFailures.includes(WHOLE_CHECK)) return "noticed";
  if (failures.includes(WHOLE_CHECK)) return "invalid";

  // In `tsc && vitest`, the type checker may refuse a fault with which the tests then run and pass.
  const someStepPassed = [...trial.decidingSteps].some((step) => step !== WHOLE_CHECK && !failures.includes(step));
  return someStepPassed ? "unnoticed" : "invalid";
}

/** Runs the check with one file altered, and gives the deciding steps that failed. */
async function findFailures(
  { runner, decidingSteps }: FaultTrial,
  path: string,
  contents: FileContents,
  progress: Phrase,
): Promise<number[]> {
  const { failedSteps } = await runner.runAllSteps(new Map([[path, contents]]), progress);
  // Where the check failed as a whole without the change, as by running out of time, any step decides.
  if (decidingSteps.has(WHOLE_CHECK)) return [...failedSteps];
  return [...failedSteps].filter((step) => step === WHOLE_CHECK || decidingSteps.has(step));
}

function summariseLines(states: LineState[]): FaultResults {
  const results: FaultResults = { noticed: 0, unnoticed: [], untried: [] };
  for (const state of states.toSorted((a, b) => compareByPlace(a.line, b.line))) {
    const { path, line, describe } = state.line;
    if (state.isNoticed) results.noticed++;
    else if (state.missed) results.unnoticed.push({ path, line, fault: describe(state.missed) });
    else if (state.ranOutOfTime) results.untried.push({ path, line });
  }
  return results;
}

function compareByPlace(a: FaultLine, b: FaultLine): number {
  if (a.path === b.path) return a.line - b.line;
  return a.path < b.path ? -1 : 1;
}
