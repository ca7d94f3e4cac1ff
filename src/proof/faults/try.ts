// Experiment 4: plants one fault at a time, and sees which changed lines the check notices.
import type { Phrase } from "../../core/language.ts";
import { m } from "../messages.ts";
import type { Proof, SourceLine } from "../proof.ts";
import type { Runner } from "../runner.ts";
import type { FaultCache, FaultOutcome } from "./cache.ts";
import type { PlantedFault, TextEdit } from "./fault.ts";
import type { FaultLine } from "./plan.ts";

export type FaultResults = Pick<Proof, "noticed" | "unnoticed" | "untried">;

export interface FaultTrial {
  runner: Runner;
  /** The steps of the check that depend on the change. A formatter's objection to a fault does not count. */
  decidingSteps: ReadonlySet<number>;
  cache: FaultCache;
  seconds: number;
}

/** When time is up and no fault has compiled yet, this many may have been tried before it ends all the same. */
const MAX_TRIES_FOR_ONE_RESULT = 4;

/** Every line gets its first fault before any gets a second. A line is done once a fault in it is noticed. */
export async function tryFaults(lines: FaultLine[], trial: FaultTrial): Promise<FaultResults> {
  const deadline = performance.now() + trial.seconds * 1000;
  const noticed = new Set<FaultLine>();
  const missed = new Map<FaultLine, PlantedFault>();
  const skipped = new Set<FaultLine>();
  let [tries, results] = [0, 0];
  const hasTime = () => performance.now() < deadline || (results === 0 && tries < MAX_TRIES_FOR_ONE_RESULT);

  for (let round = 0; lines.some(({ faults }) => round < faults.length); round++) {
    for (const [index, line] of lines.entries()) {
      const fault = line.faults[round];
      if (!fault || noticed.has(line)) continue;
      const key = [line.path, fault.edit];
      let outcome = trial.cache.get(key);
      if (!outcome && hasTime()) {
        outcome = await tryFault(line, fault, trial, m.withFault(`${line.path}:${line.line}`, index + 1, lines.length));
        trial.cache.set(key, outcome);
        tries++;
        if (outcome !== "invalid") results++;
      }
      if (outcome === undefined) skipped.add(line);
      if (outcome === "noticed") noticed.add(line);
      if (outcome === "unnoticed" && !missed.has(line)) missed.set(line, fault);
    }
  }

  const unnoticed = [...missed].filter(([line]) => !noticed.has(line));
  const untried = [...skipped].filter((line) => !noticed.has(line) && !missed.has(line));
  return {
    noticed: noticed.size,
    unnoticed: sortByPlace(
      unnoticed.map(([{ path, line, describe }, fault]) => ({ path, line, fault: describe(fault) })),
    ),
    untried: sortByPlace(untried.map(({ path, line }) => ({ path, line }))),
  };
}

async function tryFault(
  line: FaultLine,
  fault: PlantedFault,
  trial: FaultTrial,
  progress: Phrase,
): Promise<FaultOutcome> {
  const { runner, decidingSteps } = trial;
  const findFailures = async (edit: TextEdit) => {
    const { failedSteps } = await runner.runAllSteps(new Map([[line.path, line.render(edit)]]), progress);
    // Step 0 is the check as a whole, as when it runs out of time. Where 2 failed that way, any step decides.
    return [...failedSteps].filter((step) => step === 0 || decidingSteps.has(step) || decidingSteps.has(0));
  };

  const failures = await findFailures(fault.edit);
  if (failures.length === 0) return "unnoticed";
  const controlFailures = fault.control ? await findFailures(fault.control) : [];
  if (!controlFailures.includes(0) && failures.some((step) => !controlFailures.includes(step))) return "noticed";
  // In `tsc && vitest`, the type checker may refuse a fault that the tests then run without a murmur.
  const someStepPassed =
    !failures.includes(0) && [...decidingSteps].some((step) => step > 0 && !failures.includes(step));
  return someStepPassed ? "unnoticed" : "invalid";
}

const sortByPlace = <Line extends SourceLine>(lines: Line[]): Line[] =>
  lines.sort((a, b) => (a.path === b.path ? a.line - b.line : Number(a.path > b.path) - 0.5));
