import type { Activity } from "../core/events.ts";
import type { Todo } from "../core/feature-log.ts";
import { localize } from "../core/language.ts";
import { DEFAULTS } from "../core/settings/schema.ts";
import type { ProjectSession } from "./session.ts";
import { readTodos } from "./todos.ts";

/** What a status line shows. */
export interface ConversationStatus {
  busy: boolean;
  activity: Activity;
  elapsedMs: number;
  calls: number;
  limit: number;
  /** The last request's estimate and the window, in tokens. */
  context: { estimate: number; window: number } | undefined;
  model: string | undefined;
  badges: string[];
  /** The model's to-do list. */
  todos: readonly Todo[];
  /** The current run's phases. */
  phases: readonly Todo[];
  queue: { paused: boolean; items: readonly string[] };
}

export function readStatus(
  { running, lastRequest, project, model, registry, log }: ProjectSession,
  queue: { cancelling: boolean; paused: boolean; waiting: readonly string[] },
): ConversationStatus {
  return {
    busy: running !== undefined,
    activity: queue.cancelling ? "cancelling" : (running?.activity ?? "idle"),
    elapsedMs: running?.elapsedMs ?? 0,
    calls: running?.calls ?? 0,
    limit: project.settings.limits?.maxModelCalls ?? DEFAULTS.maxModelCalls,
    context: lastRequest && { estimate: lastRequest.estimate, window: lastRequest.window },
    model: model.choice.model,
    badges: registry.features
      .flatMap((feature) => feature.badge?.() ?? [])
      .map((badge) => localize(badge, project.language)),
    todos: readTodos(log),
    phases: registry.features.flatMap((feature) => feature.phases?.() ?? []),
    queue: { paused: queue.paused, items: queue.waiting },
  };
}
