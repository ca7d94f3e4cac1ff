import { Failure } from "../core/failure.ts";
import { localize, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { Lesson } from "../lessons/lesson.ts";
import { loopAdvice, returnedAdvice, withoutInjected } from "./advice.ts";
import { createDetector, type Detection, type Digested, type Loop, type LoopAlarm } from "./detect/detector.ts";
import { errorLines } from "./detect/errors.ts";
import type { StepOutcome } from "./detect/outcome.ts";
import { quoteStep, summariseStep } from "./excerpt.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { AgentStep } from "./happening.ts";
import { maskedEnds } from "./masked.ts";
import { createMemory, type Memory, type Scratchpad } from "./memory.ts";
import { m } from "./messages.ts";
import { withoutQuotes } from "./quotes.ts";
import { createRecent } from "./recent.ts";
import { createRecorder, type FindingRecorder } from "./recorder.ts";
import { createReminders } from "./reminders.ts";
import { asksToKeep } from "./requests.ts";
import type { Advisor } from "./side/advisor.ts";
import type { SideUsage } from "./side/model.ts";

export interface SupervisionOptions {
  project: Project;
  /** `kcode`, `kimi`, `claude`… */
  agent: string;
  /** Its id in the journal. With none, no finding is stored. */
  conversation?: string;
  /** Whether another process records its findings just now. */
  isRecordedElsewhere?(): Promise<boolean>;
  /** The hooks may have recorded its findings from then until now. */
  takesOverFrom?: Date;
  /** What a side model, where one is set, is asked unprompted: by default everything, or only to confirm a loop. */
  sideModel?: "all" | "loops" | "none";
  /** Whether the side model has dismissed a loop, by the loop's key. */
  dismissals?: Scratchpad<boolean>;
  /** One to share between supervisions; whoever made it closes it. */
  memory?: Memory;
  /** Hears every finding: those that `see` gives, and the side model's whenever they come. */
  onFinding?(finding: SupervisorFinding): void;
  onNotice(message: Phrase): void;
}

export interface Seen {
  /** A finding's `advice` is for the agent's next request. */
  findings: SupervisorFinding[];
  /** The lessons that apply here, also those that an earlier finding has already brought. */
  lessons: Lesson[];
  /** A loop has gone on after advice. */
  stop: boolean;
}

/** Supervises one conversation of any agent. It does no I/O until something is found, or a lesson store exists. */
export class Supervision {
  readonly #options: SupervisionOptions;
  readonly #memory: Memory;
  readonly #recorder: FindingRecorder | undefined;
  readonly #recent = createRecent();
  readonly #reminders: ReturnType<typeof createReminders>;
  readonly #dismissals: Scratchpad<boolean>;
  #detector: ReturnType<typeof createDetector>;
  #advisor: Advisor | undefined;
  #keepRequested = false;

  constructor(options: SupervisionOptions) {
    const { project, agent, conversation, onNotice, takesOverFrom } = options;
    this.#options = options;
    this.#dismissals = options.dismissals ?? new Map();
    this.#memory = options.memory ?? createMemory(project, onNotice);
    this.#recorder = conversation
      ? createRecorder(project, { conversation, agent }, onNotice, takesOverFrom)
      : undefined;
    this.#reminders = createReminders(this.#memory, this.#recorder);
    this.#detector = createDetector(project.settings.supervisor?.loops);
  }

  /**
   * Await each call before the next. It waits for the side model only to have a loop confirmed, which `signal` cuts
   * short. It never throws for a store that is down.
   */
  async see(happening: Digested, signal?: AbortSignal): Promise<Seen> {
    const detections = this.#detector.see(happening);
    const seen: Seen = { findings: [], lessons: [], stop: false };
    if (this.#hasSideModel) this.#recent.add(happening);
    if (happening.type === "user") await this.#seePrompt(withoutInjected(happening.text), seen);
    if (happening.type === "end") await this.#seeEnd();
    for (const detection of detections) {
      if (detection.kind === "doubt") await this.#seeDoubt(detection.sentence, seen);
      else if (happening.type !== "step") continue;
      else if (detection.kind === "loop") await this.#seeLoop(detection, happening.step, seen, signal);
      else if (detection.kind === "repeat") await this.#countRepeat(detection, happening.step);
      else await this.#seeFailure(detection, happening.step, seen);
    }
    return seen;
  }

  /** Catches up with what an earlier process has already dealt with: no finding, no recall and no model call. */
  restore(happenings: Iterable<Digested>): void {
    for (const happening of happenings) {
      if (happening.type !== "answer") this.#detector.see(happening);
      if (this.#hasSideModel) this.#recent.add(happening);
      if (happening.type === "user") this.#keepRequested = this.#asksFreely && asksToKeep(happening.text);
      if (happening.type === "end") this.#keepRequested = false;
    }
    this.#reminders.restore();
  }

  /** The last step that failed or did more than look. */
  lastAttempt = (): StepOutcome | undefined => this.#detector.lastAttempt();

  /** Advice on a failure is held back once the agent has tried something else, until that failure shows again. */
  isCurrent = ({ signature }: Pick<SupervisorFinding, "signature">): boolean =>
    signature === undefined || signature === this.lastAttempt()?.failure?.signature;

  /** `@check` and `@review`. It waits for the side model, and throws a Failure where that cannot answer. */
  async review(focus: string, signal: AbortSignal): Promise<{ message: Phrase; finding?: SupervisorFinding }> {
    const advisor = await this.#side();
    if (!advisor) throw new Failure("model_and_credential_required", m.noSideModel);
    return advisor.review(focus, signal);
  }

  /** The agent's context was cleared. The side model's budget goes on. */
  forget(): void {
    this.#detector = createDetector(this.#options.project.settings.supervisor?.loops);
    this.#recent.clear();
    this.#reminders.forget();
  }

  /** Undefined until the side model has been needed. */
  usage = (): SideUsage | undefined => this.#advisor?.usage();

  /** Ends the side model's work: after a short grace, or with `wait: false` at once. A lesson is always waited for. */
  async close(options?: { wait: boolean }): Promise<void> {
    // The user asked for a lesson, and left before the turn had ended.
    if (this.#keepRequested) await (await this.#reviewer())?.keep();
    await this.#advisor?.close(options);
    await Promise.all([this.#recorder?.close(), this.#options.memory ? undefined : this.#memory.close()]);
  }

  async #seePrompt(prompt: string, seen: Seen) {
    this.#keepRequested = asksToKeep(prompt);
    const { lessons, news } = await this.#reminders.ofPrompt(prompt);
    seen.lessons = lessons;
    if (news) seen.findings.push(await this.#report({ kind: "recall", ...news }));
  }

  async #seeEnd() {
    const advisor = await this.#reviewer();
    if (advisor) await advisor.turnEnded(this.#keepRequested);
    else if (this.#keepRequested && this.#asksFreely) this.#options.onNotice(m.cannotKeep);
    this.#keepRequested = false;
  }

  async #seeDoubt(excerpt: string, seen: Seen) {
    seen.findings.push(await this.#report({ kind: "doubt", message: m.doubt, excerpt }));
    (await this.#reviewer())?.trouble("The agent expressed doubt.");
  }

  async #seeFailure(
    { kind, signature }: Extract<Detection, { kind: "failure" | "pitfall" }>,
    step: AgentStep,
    seen: Seen,
  ) {
    const about = { signature, excerpt: quoteStep(step) };
    seen.findings.push(await this.#report({ kind: "failure", message: m.failure, ...about }));
    const { lessons, news } = await this.#reminders.ofFailure(step.output, signature);
    seen.lessons = lessons;
    const pitfall = news ?? (kind === "pitfall" && { message: m.returned, advice: returnedAdvice() });
    if (pitfall) seen.findings.push(await this.#report({ kind: "pitfall", ...pitfall, ...about }));
    (await this.#reviewer())?.trouble("A call failed.", signature);
  }

  /** The rules have proposed a loop. A side model may dismiss it, but not a second time if the repeats are exact. */
  async #seeLoop(alarm: LoopAlarm, step: AgentStep, seen: Seen, signal?: AbortSignal) {
    const { key, signature, isExact } = alarm;
    const wasDismissed = this.#dismissals.get(key) ?? false;
    const response = wasDismissed ? "advise" : alarm.response;
    const found = this.#describeLoop(alarm, step);
    const advisor = response === "advise" ? await this.#side() : undefined;
    const earlier = (advisor && signature && (await this.#recorder?.earlier(signature))) || [];
    const opinion = await advisor?.confirmLoop({
      errors: signature ? errorLines(step.output).slice(0, 3).join("\n") : "",
      history: earlier.map(({ message }) => localize(message, "en")),
      signal,
    });
    const isDismissed = opinion?.isLoop === false && !(wasDismissed && isExact);
    if (isDismissed !== wasDismissed) this.#dismissals.set(key, isDismissed);
    if (isDismissed) return;
    seen.findings.push(await this.#report({ ...found, advice: loopAdvice({ ...alarm, response }) }));
    seen.stop = response === "stop";
    await opinion?.reportCause({ loop: key, signature, excerpt: found.excerpt });
  }

  async #countRepeat(loop: Loop, step: AgentStep) {
    if (this.#dismissals.get(loop.key)) return;
    await this.#record({ ...this.#describeLoop(loop, step), step: this.#detector.step() });
  }

  #describeLoop({ rule, key, repeats, signature }: Loop, step: AgentStep) {
    const excerpt = summariseStep(this.#options.project.redactor, step, signature !== undefined);
    return { kind: "loop", message: rule.describe(repeats), loop: key, repeats, signature, excerpt } as const;
  }

  async #report(found: Omit<SupervisorFinding, "step">, shown?: string): Promise<SupervisorFinding> {
    const { project, onFinding } = this.#options;
    // An excerpt begins with its call.
    const excerpt = found.excerpt && maskedEnds(project.redactor, found.excerpt, 300, 500, found.excerpt);
    const finding = { ...found, excerpt, step: this.#detector.step() };
    onFinding?.(finding);
    await this.#record(this.#storable(finding, shown));
    return finding;
  }

  async #record(finding: SupervisorFinding) {
    if (!(await this.#options.isRecordedElsewhere?.())) await this.#recorder?.record(finding);
  }

  /** Other agents keep their conversations on disk anyway. Of kcode's own, only a loop's two lines are stored. */
  #storable(finding: SupervisorFinding, shown = ""): SupervisorFinding {
    if (this.#options.agent !== "kcode") return finding;
    return withoutQuotes({ ...finding, excerpt: finding.loop ? finding.excerpt : undefined }, shown);
  }

  get #hasSideModel(): boolean {
    return this.#options.sideModel !== "none" && Boolean(this.#options.project.settings.supervisor?.model);
  }

  get #asksFreely(): boolean {
    return (this.#options.sideModel ?? "all") === "all";
  }

  /** The side model, where it may be asked about more than loops. */
  async #reviewer(): Promise<Advisor | undefined> {
    return this.#asksFreely ? this.#side() : undefined;
  }

  async #side(): Promise<Advisor | undefined> {
    if (!this.#hasSideModel) return undefined;
    const { createAdvisor } = await import("./side/advisor.ts");
    const { project, agent, onNotice: notice } = this.#options;
    const ports = { project, agent, notice, memory: this.#memory, recent: this.#recent };
    this.#advisor ??= createAdvisor({
      ...ports,
      recalled: this.#reminders.recalled,
      report: (found, shown) => this.#report(found, shown),
    });
    return this.#advisor;
  }
}
