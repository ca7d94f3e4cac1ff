// Turns what the loop rules propose into findings, after asking the side model where there is one.
import { localize } from "../core/language.ts";
import type { Redactor } from "../core/redact.ts";
import { formatLoopAdvice } from "./advice.ts";
import type { Loop, LoopAlarm, LoopDetection, LoopSuspicion } from "./detect/loops.ts";
import { listErrorLines } from "./detect/output.ts";
import type { AgentStep } from "./event.ts";
import { summariseStep } from "./excerpt.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { Scratchpad } from "./memory.ts";
import type { FindingRecorder } from "./recorder.ts";
import type { Advisor } from "./side/advisor.ts";
import type { LoopOpinion } from "./side/loop-confirmer.ts";

type NewFinding = Omit<SupervisorFinding, "step">;

interface LoopReporterOptions {
  redactor: Redactor;
  /** By a loop's key: true where the side model has dismissed it, and false where the agent has had advice on it. */
  dismissals: Scratchpad<boolean>;
  recorder?: FindingRecorder;
  loadAdvisor(): Promise<Advisor | undefined>;
  /** Announces a finding and stores it. */
  report(finding: NewFinding): Promise<SupervisorFinding>;
  /** Only stores it. */
  record(finding: NewFinding): Promise<void>;
}

export interface ReportedLoop {
  finding: SupervisorFinding;
  mustStop: boolean;
}

export function createLoopReporter(options: LoopReporterOptions) {
  const { redactor, dismissals, recorder, loadAdvisor, report, record } = options;

  function describeLoop({ rule, key, repeats, signature }: Loop, step: AgentStep): NewFinding {
    const excerpt = summariseStep(redactor, step, signature !== undefined);
    return { kind: "loop", message: rule.describe(repeats), loop: key, repeats, signature, excerpt };
  }

  async function askSideModel(advisor: Advisor, { signature, stepsAgo }: Loop, step: AgentStep, signal?: AbortSignal) {
    const earlier = signature && recorder ? await recorder.earlier(signature) : [];
    const errors = signature ? listErrorLines(step.output).slice(0, 3).join("\n") : "";
    const earlierRemarks = earlier.map(({ message }) => localize(message, "en"));
    return advisor.loops.confirm({ stepsAgo, errors, earlierRemarks }, signal);
  }

  async function advise(loop: Loop, response: LoopAlarm["response"], step: AgentStep, opinion?: LoopOpinion) {
    if (opinion) dismissals.set(loop.key, false);
    const found = describeLoop(loop, step);
    const finding = await report({ ...found, advice: formatLoopAdvice(loop, response) });
    await opinion?.reportCause({ loop: loop.key, signature: loop.signature, excerpt: found.excerpt });
    return { finding, mustStop: response === "stop" };
  }

  /** An alarm stands unless the side model dismisses it, which it cannot do twice where the repeats are exact. */
  async function seeAlarm(alarm: LoopAlarm, step: AgentStep, signal?: AbortSignal) {
    // The agent has heard nothing of a dismissed loop, so it gets advice before any warning.
    const wasDismissed = dismissals.get(alarm.key) === true;
    const response = wasDismissed ? "advise" : alarm.response;

    const advisor = response === "advise" ? await loadAdvisor() : undefined;
    const opinion = advisor && (await askSideModel(advisor, alarm, step, signal));
    const mayDismiss = !(wasDismissed && alarm.isExact);
    if (opinion?.isLoop === false && mayDismiss) {
      dismissals.set(alarm.key, true);
      return undefined;
    }
    return advise(alarm, response, step, opinion);
  }

  /** A suspicion is dropped unless the side model confirms it in time. */
  async function seeSuspicion(suspicion: LoopSuspicion, step: AgentStep, signal?: AbortSignal) {
    const advisor = await loadAdvisor();
    if (!advisor || advisor.loops.isSlow()) return undefined;
    const wasAdvised = suspicion.relatedKeys.some((key) => dismissals.get(key) === false);
    if (wasAdvised) return undefined;

    const opinion = await askSideModel(advisor, suspicion, step, signal);
    return opinion.isLoop ? advise(suspicion, "advise", step, opinion) : undefined;
  }

  return {
    /** `signal` cuts the wait for the side model short. */
    async see(detection: LoopDetection, step: AgentStep, signal?: AbortSignal): Promise<ReportedLoop | undefined> {
      if (detection.kind === "loop") return seeAlarm(detection, step, signal);
      if (detection.kind === "suspicion") return seeSuspicion(detection, step, signal);
      if (!dismissals.get(detection.key)) await record(describeLoop(detection, step));
      return undefined;
    },
  };
}
