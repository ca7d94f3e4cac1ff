import type { Activity, ExecutionFacts } from "../core/events.ts";
import type { Failure } from "../core/failure.ts";
import { createId } from "../core/hash.ts";
import { shorten } from "../core/shorten.ts";
import type { ToolResult } from "../core/tool.ts";
import { addUsage, NO_USAGE, type Usage } from "../core/usage.ts";
import type { FinishedCall } from "../runtime/toolbox.ts";

/** The state of the one input that is running: its id, what it is doing, and what it has used so far. */
export class Execution {
  readonly id = createId();
  readonly #began = performance.now();
  readonly #onWorkStarted: () => void;
  /** It has reached a model, a tool or the user, so it may take long. Until then it is only a local command. */
  hasStartedWork = false;
  activity: Activity = "idle";
  calls = 0;
  usage: Usage = NO_USAGE;
  unknownWrites = 0;
  /** What stopped the model's work, and left it unfinished. */
  stoppedBy: Failure | undefined;
  /** Set where a call was interrupted, and nobody knows what it did or whether it has ended. */
  unsettled: ToolResult["unsettled"];
  /** Changes that the model has not heard of, since a sub-agent, a feature or the user made the call. */
  readonly unreportedEffects = new Set<string>();

  constructor(onWorkStarted: () => void) {
    this.#onWorkStarted = onWorkStarted;
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#began);
  }

  markWorkStarted(): void {
    this.hasStartedWork = true;
    this.#onWorkStarted();
  }

  addUsage(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
  }

  recordCall({ tool, caller, outcome }: FinishedCall): void {
    const { unsettled, changed = [], call } = outcome;
    if (unsettled && tool.effect !== "read") this.unknownWrites++;
    if (unsettled && this.unsettled !== "cleanup_incomplete") this.unsettled = unsettled;

    const isInHistory = caller.origin === "model" && caller.agent === undefined;
    if (isInHistory) return;

    const described = `${tool.name} ${shorten(call?.subject ?? "", 200)}`.trim();
    for (const path of changed) this.unreportedEffects.add(`changed ${path}`);
    if (unsettled) this.unreportedEffects.add(`result unknown, check before repeating it: ${described}`);
  }

  toFacts(ledger: string): ExecutionFacts {
    const { id, elapsedMs, calls, usage, unknownWrites } = this;
    return { id, elapsedMs, calls, usage, unknownWrites, ledger };
  }
}
