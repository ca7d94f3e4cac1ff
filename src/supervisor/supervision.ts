import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { Lesson } from "../lessons/lesson.ts";
import { formatRelapseAdvice, removeInjectedText } from "./advice.ts";
import {
  type AnalysedEvent,
  createDetector,
  type Detector,
  type FailureDetection,
  type StepDetection,
} from "./detect/detector.ts";
import type { StepOutcome } from "./detect/rule.ts";
import type { AgentStep } from "./event.ts";
import { quoteStep } from "./excerpt.ts";
import type { SupervisorFinding } from "./finding.ts";
import { createLoopReporter } from "./loop-reporter.ts";
import { shortenAndMask } from "./mask.ts";
import { createLessonMemory, type LessonMemory, type Scratchpad } from "./memory.ts";
import { m } from "./messages.ts";
import { removeQuotations } from "./quotes.ts";
import { createRecentEvents } from "./recent.ts";
import { createRecorder, type FindingRecorder } from "./recorder.ts";
import { createReminders } from "./reminders.ts";
import { isAskingForLesson } from "./requests.ts";
import type { Advisor } from "./side/advisor.ts";
import type { SideModelState } from "./side/context.ts";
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
  /** Where the side model's verdicts on loops are kept, if they must outlive this supervision. */
  dismissals?: Scratchpad<boolean>;
  /** As an earlier process has left it. */
  sideModelState?: SideModelState;
  /** Lets several supervisions share the lesson store. Whoever made it closes it. */
  memory?: LessonMemory;
  /** Hears every finding: those that `see` gives, and the side model's whenever they come. */
  onFinding?(finding: SupervisorFinding): void;
  onNotice(message: Phrase): void;
}

export interface SupervisionResult {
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
  readonly #memory: LessonMemory;
  readonly #recorder: FindingRecorder | undefined;
  readonly #recent = createRecentEvents();
  readonly #reminders: ReturnType<typeof createReminders>;
  readonly #loops: ReturnType<typeof createLoopReporter>;
  #detector: Detector;
  #advisor: Advisor | undefined;
  /** The user has asked for a lesson in this turn. It is written when the turn ends. */
  #isLessonRequested = false;

  constructor(options: SupervisionOptions) {
    const { project, agent, conversation, onNotice, takesOverFrom } = options;
    this.#options = options;
    this.#memory = options.memory ?? createLessonMemory(project, onNotice);
    if (conversation) this.#recorder = createRecorder(project, { conversation, agent }, onNotice, takesOverFrom);
    this.#reminders = createReminders(this.#memory, this.#recorder);
    this.#detector = createDetector(project.settings.supervisor?.loops);
    this.#loops = createLoopReporter({
      redactor: project.redactor,
      dismissals: options.dismissals ?? new Map(),
      recorder: this.#recorder,
      loadAdvisor: () => this.#loadAdvisor(),
      report: (found) => this.#report(found),
      record: (found) => this.#record({ ...found, step: this.#detector.step() }),
    });
  }

  /**
   * Await each call before the next. It waits for the side model only to have a loop confirmed, which `signal` cuts
   * short. It never throws for a store that is down.
   */
  async see(event: AnalysedEvent, signal?: AbortSignal): Promise<SupervisionResult> {
    const detections = this.#detector.see(event);
    const seen: SupervisionResult = { findings: [], lessons: [], stop: false };
    if (this.#hasSideModel) this.#recent.add(event);
    if (event.type === "user") await this.#seePrompt(removeInjectedText(event.text), seen);
    if (event.type === "end") await this.#seeEnd();

    for (const detection of detections) {
      if (detection.kind === "doubt") await this.#seeDoubt(detection.sentence, seen);
      else if (event.type === "step") await this.#seeStepDetection(detection, event.step, seen, signal);
    }
    return seen;
  }

  /** Catches up with what an earlier process has already dealt with: no finding, no recall and no model call. */
  restore(events: Iterable<AnalysedEvent>): void {
    for (const event of events) {
      if (event.type !== "answer") this.#detector.see(event);
      if (this.#hasSideModel) this.#recent.add(event);
      if (event.type === "user") this.#isLessonRequested = this.#reviewsUnasked && isAskingForLesson(event.text);
      if (event.type === "end") this.#isLessonRequested = false;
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
    const advisor = await this.#loadAdvisor();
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

  /** For the process that goes on with this conversation. Undefined until the side model has been needed. */
  getSideModelState = (): SideModelState | undefined => this.#advisor?.getState();

  /** Ends the side model's work: after a short grace, or with `wait: false` at once. A lesson is always waited for. */
  async close(options?: { wait: boolean }): Promise<void> {
    // The user asked for a lesson, and left before the turn had ended.
    if (this.#isLessonRequested) {
      const advisor = await this.#loadReviewer();
      await advisor?.writeRequestedLesson();
    }
    await this.#advisor?.close(options);

    const ownMemory = this.#options.memory ? undefined : this.#memory;
    await Promise.all([this.#recorder?.close(), ownMemory?.close()]);
  }

  async #seePrompt(prompt: string, seen: SupervisionResult) {
    this.#isLessonRequested = isAskingForLesson(prompt);
    const { lessons, news } = await this.#reminders.recallForPrompt(prompt);
    seen.lessons = lessons;
    if (news) seen.findings.push(await this.#report({ kind: "recall", ...news }));
  }

  async #seeEnd() {
    const advisor = await this.#loadReviewer();
    if (advisor) await advisor.endTurn(this.#isLessonRequested);
    else if (this.#isLessonRequested && this.#reviewsUnasked) this.#options.onNotice(m.cannotKeep);
    this.#isLessonRequested = false;
  }

  async #seeDoubt(excerpt: string, seen: SupervisionResult) {
    seen.findings.push(await this.#report({ kind: "doubt", message: m.doubt, excerpt }));
    const advisor = await this.#loadReviewer();
    advisor?.reviewTrouble("The agent expressed doubt.");
  }

  async #seeStepDetection(detection: StepDetection, step: AgentStep, seen: SupervisionResult, signal?: AbortSignal) {
    if (!("rule" in detection)) return this.#seeFailure(detection, step, seen);
    const loop = await this.#loops.see(detection, step, signal);
    if (loop) seen.findings.push(loop.finding);
    if (loop?.mustStop) seen.stop = true;
  }

  async #seeFailure({ kind, signature }: FailureDetection, step: AgentStep, seen: SupervisionResult) {
    const about = { signature, excerpt: quoteStep(step) };
    seen.findings.push(await this.#report({ kind: "failure", message: m.failure, ...about }));

    const { lessons, news } = await this.#reminders.recallForFailure(step.output, signature);
    seen.lessons = lessons;
    const solvedEarlier = kind === "pitfall" ? { message: m.returned, advice: formatRelapseAdvice() } : undefined;
    const pitfall = news ?? solvedEarlier;
    if (pitfall) seen.findings.push(await this.#report({ kind: "pitfall", ...pitfall, ...about }));

    const advisor = await this.#loadReviewer();
    advisor?.reviewTrouble("A call failed.", signature);
  }

  /** `shown` is the conversation that a side model's finding may quote. */
  async #report(found: Omit<SupervisorFinding, "step">, shown?: string): Promise<SupervisorFinding> {
    const { project, onFinding } = this.#options;
    // An excerpt begins with its call, so it serves as that too.
    const excerpt = found.excerpt && shortenAndMask(project.redactor, found.excerpt, 300, 500, found.excerpt);
    const finding = { ...found, excerpt, step: this.#detector.step() };
    onFinding?.(finding);
    await this.#record(this.#removeConversationText(finding, shown));
    return finding;
  }

  async #record(finding: SupervisorFinding) {
    if (await this.#options.isRecordedElsewhere?.()) return;
    await this.#recorder?.record(finding);
  }

  /** Other agents keep their conversations on disk anyway. Of kcode's own, only a loop's two lines are stored. */
  #removeConversationText(finding: SupervisorFinding, shown = ""): SupervisorFinding {
    if (this.#options.agent !== "kcode") return finding;
    return removeQuotations({ ...finding, excerpt: finding.loop ? finding.excerpt : undefined }, shown);
  }

  get #hasSideModel(): boolean {
    return this.#options.sideModel !== "none" && Boolean(this.#options.project.settings.supervisor?.model);
  }

  get #reviewsUnasked(): boolean {
    return (this.#options.sideModel ?? "all") === "all";
  }

  /** The advisor, where the side model may be asked about more than loops. */
  async #loadReviewer(): Promise<Advisor | undefined> {
    return this.#reviewsUnasked ? this.#loadAdvisor() : undefined;
  }

  async #loadAdvisor(): Promise<Advisor | undefined> {
    if (!this.#hasSideModel) return undefined;
    const { createAdvisor } = await import("./side/advisor.ts");
    const { project, agent, onNotice, sideModelState } = this.#options;
    this.#advisor ??= createAdvisor({
      project,
      agent,
      memory: this.#memory,
      recent: this.#recent,
      earlierState: sideModelState,
      listRecalledLessons: this.#reminders.listRecalled,
      report: (found, shown) => this.#report(found, shown),
      notify: onNotice,
    });
    return this.#advisor;
  }
}
