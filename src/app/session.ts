import type { Allowance, Ask } from "../core/ask.ts";
import type { Activity, Emit, Event, ExecutionFacts, Observer } from "../core/events.ts";
import { toFailure } from "../core/failure.ts";
import type { Agent, Consultation, Feature, Host, Prompt, ReadBuffer } from "../core/feature.ts";
import type { Project } from "../core/project.ts";
import { addUsage, NO_USAGE, type Usage } from "../core/usage.ts";
import { type Ledger, openLedger } from "../runtime/ledger.ts";
import { ConversationLog } from "../runtime/log/log.ts";
import { type ModelChoice, type ModelEndpoint, openEndpoint } from "../runtime/model/endpoint.ts";
import { addKeptKey } from "../runtime/model/kept-keys.ts";
import { systemPrompt } from "../runtime/system-prompt.ts";
import type { Execution } from "./execution.ts";
import { createFeatureRegistry, type FeatureRegistry } from "./feature-registry.ts";
import { m } from "./messages.ts";
import { askOneAtATime, createObservers, toPublicEvent } from "./publish.ts";

export interface SessionOptions {
  allowed?: readonly Allowance[];
  /** Absent where there is nobody to ask. */
  ask?: Ask;
  /** The tools and the guard that a user of the library adds. */
  extraFeature?: Feature;
  readBuffer?: ReadBuffer;
  /** Tool events carry each call's arguments and output. */
  callDetails?: boolean;
  /** The program ends after one input, so nothing more can be typed. */
  singleInput?: boolean;
}

/** The ways in which a feature can call a model. They work on a session, so `createSession` passes them in. */
interface SideRequests {
  delegate(session: ProjectSession, prompt: Prompt & { agent: Agent }, signal: AbortSignal): Promise<string>;
  consult(session: ProjectSession, consultation: Consultation, signal: AbortSignal): Promise<unknown>;
}

/** All that belongs to the one project that is open: its features, its model, its usage and its current log. */
export class ProjectSession {
  readonly project: Project;
  /** What has been said and done. /clear and /resume open another log. */
  log = new ConversationLog();
  readonly registry: FeatureRegistry;
  readonly ledger: Ledger;
  readonly ask: Ask | undefined;
  readonly allowed: ReadonlySet<Allowance>;
  readonly callDetails: boolean;
  readonly singleInput: boolean;
  /** The model in use, and the environment that its key is in. */
  model: { choice: ModelChoice; env: NodeJS.ProcessEnv };
  /** What finished executions have used. */
  settledUsage: Usage = NO_USAGE;
  /** Each sub-agent gets a number of its own, so that a file that one has read does not count as read by another. */
  subagentCount = 0;
  running: Execution | undefined;
  /** Present while the model works: what the user has said that it has yet to hear. */
  steering: Prompt[] | undefined;
  /** The last prompt's agent, which /retry goes on with. */
  lastAgent: Prompt["agent"];
  /** The log was written by an earlier session, and the model has not been told so. */
  justResumed = false;
  /** A failure has told the user of `limits.retries`. */
  retriesMentioned = false;
  /** Settles once the conversations that were past their time at the start are erased. */
  expiredLogsErased: Promise<void> | undefined;
  lastExecution: (ExecutionFacts & Pick<Extract<Event, { type: "ended" }>, "status" | "reason">) | undefined;
  lastRequest: Extract<Event, { type: "request" }> | undefined;
  readonly #observers = createObservers();
  #systemPrompt: Promise<string> | undefined;

  constructor(project: Project, observer: Observer, options: SessionOptions, sideRequests: SideRequests) {
    const { allowed = [], ask, extraFeature, readBuffer, callDetails = false, singleInput = false } = options;
    this.project = project;
    this.callDetails = callDetails;
    this.singleInput = singleInput;
    this.allowed = new Set(allowed);
    this.model = { choice: project.settings, env: project.env };
    this.ledger = openLedger(project.stateDir);
    this.ask = ask && this.#trackAsking(askOneAtATime(ask, project));

    const host: Omit<Host, "callTool"> = {
      project,
      emit: this.emit,
      ask: this.ask,
      allowed: this.allowed,
      readBuffer,
      model: () => this.model,
      conversation: () => this.log,
      delegate: (prompt, signal) => sideRequests.delegate(this, prompt, signal),
      consult: (consultation, signal) => sideRequests.consult(this, consultation, signal),
    };
    this.registry = createFeatureRegistry(host, (call) => this.running?.recordCall(call), extraFeature);

    this.#observers.add(observer);
    for (const feature of this.registry.features) {
      if (feature.observer) this.#observers.add(feature.observer);
    }
  }

  /** Every event passes here: it is masked and translated, written to the ledger, and given to the observers. */
  readonly emit: Emit = (event) => {
    const { running } = this;
    if (event.type === "activity") {
      // Only a change is news, and nothing follows "cancelling".
      if (!running || running.activity === event.activity || running.activity === "cancelling") return;
      running.activity = event.activity;
    }
    if (event.type === "tool" && event.state === "started") this.#startActivity("tool");

    const shown = toPublicEvent(event, this.project, this.callDetails);
    const stamped = running ? { ...shown, execution: running.id, elapsedMs: running.elapsedMs } : shown;

    // A command such as /status may end while an execution runs, and is no part of it.
    const endsOtherInput = event.type === "ended" && !event.facts;
    if (running?.hasStartedWork && !endsOtherInput) this.ledger.record(stamped);
    this.#observers.notify(stamped);
  };

  /** The endpoint of the named model, or of the one in use. */
  async openEndpoint(name?: string): Promise<ModelEndpoint> {
    const { choice, env } = this.model;
    return openEndpoint(choice, await addKeptKey(this.project, choice, env, name), name);
  }

  /** Changes the model, where the new one can be used. */
  async useModel(name: string): Promise<void> {
    const { name: model, key } = await this.openEndpoint(name);
    const { choice, env } = this.model;
    // The key is pinned, or the one set for the first provider would be taken for the second's.
    this.model = { choice: { ...choice, model, apiKeyEnv: undefined }, env: { ...env, KCODE_API_KEY: key } };
  }

  /** Read once, so that every request starts the same and providers' caches hit. */
  getSystemPrompt(): Promise<string> {
    this.#systemPrompt ??= Promise.all([
      systemPrompt(this.project),
      ...this.registry.features.map((feature) => feature.instructions?.()),
    ]).then((parts) => parts.filter(Boolean).join("\n\n"));
    return this.#systemPrompt;
  }

  /** After the history was replaced, caches are cold anyway, so the instructions are read anew. */
  refreshContext(): void {
    this.#systemPrompt = undefined;
    this.lastRequest = undefined;
  }

  /** Leaves the open conversation for another. */
  async openLog(log: ConversationLog): Promise<void> {
    const earlier = this.log;
    this.log = log;
    this.lastAgent = undefined;
    this.justResumed = false;
    this.refreshContext();
    await this.#closeLog(earlier);
  }

  /** Hands text to the running execution, for its next step. */
  steer(prompt: Prompt): void {
    const checks = this.registry.features.flatMap((feature) => feature.checkSteer?.(prompt.text) ?? []);
    if (checks.length === 0) {
      this.#deliverSteering(prompt);
      return;
    }

    Promise.all(checks).then(
      () => this.#deliverSteering(prompt),
      (error) => this.emit({ type: "notice", level: "warning", message: toFailure(error).text }),
    );
  }

  #deliverSteering(prompt: Prompt): void {
    // Where the execution has ended meanwhile, the words are there for the next.
    if (this.steering) this.steering.push(prompt);
    else this.log.add({ type: "steer", text: prompt.text, images: prompt.images });
    for (const feature of this.registry.features) feature.onSteer?.(prompt.text);
    this.emit({ type: "steered", text: prompt.text, message: m.steered });
  }

  /** Lets the features erase what they keep for a conversation. */
  readonly announceErased = async (id: string): Promise<void> => {
    await Promise.all(this.registry.features.map((feature) => feature.onConversationErased?.(id)));
  };

  async close(): Promise<void> {
    try {
      await this.expiredLogsErased;
      await this.#closeLog(this.log);
    } finally {
      await this.registry.close();
    }
  }

  /** The session's usage with the running execution's. */
  get totalUsage(): Usage {
    return addUsage(this.settledUsage, this.running?.usage ?? NO_USAGE);
  }

  async #closeLog(log: ConversationLog): Promise<void> {
    log.file?.close();
    if (!log.kept) await this.announceErased(log.id);
  }

  #startActivity(activity: Activity) {
    this.running?.markWorkStarted();
    this.emit({ type: "activity", activity });
  }

  #trackAsking(ask: Ask): Ask {
    return async (question, signal) => {
      // A background job's question may come between executions.
      const { running } = this;
      if (running) this.#startActivity("asking");
      const answer = await ask(question, signal);
      if (running && running === this.running) this.emit({ type: "activity", activity: "tool" });
      return answer;
    };
  }
}
