// All the rules for queueing, cancelling and leaving, as one pure function. Conversation carries out its effects.

/** What runs and what waits. */
export interface InputQueue<Input> {
  running: Input | undefined;
  cancelling: boolean;
  waiting: readonly Input[];
  /** After a cancellation nothing that waits is sent until /next. */
  paused: boolean;
  /** `draining` first runs what waits, as at the end of piped input. `quitting` only waits for the cleanup. */
  leaving: "no" | "draining" | "quitting" | "gone";
}

export type QueueAction<Input> =
  | { type: "submit" | "withdraw"; input: Input }
  | { type: "finished" | "cancel" | "interrupt" | "quit" | "drain" | "next" | "drop" };

export type QueueEffect<Input> = { type: "start" | "queued" | "abort" | "discard"; input: Input } | { type: "exit" };

type Change<Input> = { queue: InputQueue<Input>; effects: QueueEffect<Input>[] };

export const EMPTY_QUEUE: InputQueue<never> = {
  running: undefined,
  cancelling: false,
  waiting: [],
  paused: false,
  leaving: "no",
};

export function advanceQueue<Input>(queue: InputQueue<Input>, action: QueueAction<Input>): Change<Input> {
  const changed = applyAction(queue, action);
  const settled = startNextOrExit(changed.queue);
  return { queue: settled.queue, effects: [...changed.effects, ...settled.effects] };
}

function applyAction<Input>(queue: InputQueue<Input>, action: QueueAction<Input>): Change<Input> {
  const { running, cancelling, waiting, leaving } = queue;
  const update = (fields: Partial<InputQueue<Input>>, ...effects: QueueEffect<Input>[]) => ({
    queue: { ...queue, ...fields },
    effects,
  });
  const canCancel = running !== undefined && !cancelling;

  switch (action.type) {
    case "submit": {
      const { input } = action;
      if (leaving === "quitting" || leaving === "gone") return update({}, { type: "discard", input });
      if (running === undefined) return update({ running: input }, { type: "start", input });
      return update({ waiting: [...waiting, input] }, { type: "queued", input });
    }
    case "withdraw":
      return update({ waiting: waiting.filter((input) => input !== action.input) });
    case "finished":
      return update({ running: undefined, cancelling: false, paused: queue.paused && waiting.length > 0 });
    case "cancel":
      if (!canCancel) return update({});
      return update({ cancelling: true, paused: true }, { type: "abort", input: running });
    case "interrupt":
      return applyAction(queue, { type: canCancel ? "cancel" : "quit" });
    case "quit":
      if (leaving === "gone") return update({});
      return applyAction({ ...queue, leaving: "quitting" }, { type: "cancel" });
    case "drain":
      return update({ leaving: leaving === "no" ? "draining" : leaving });
    // In these two, the queue stays paused while a cancellation is still under way.
    case "next":
      return update({ paused: cancelling });
    case "drop":
      return update({ waiting: [], paused: cancelling }, ...discardAll(waiting));
  }
}

/** Once nothing runs, starts what waits or leaves. */
function startNextOrExit<Input>(queue: InputQueue<Input>): Change<Input> {
  const [input, ...waiting] = queue.waiting;
  if (queue.running !== undefined || queue.leaving === "gone") return { queue, effects: [] };
  if (input !== undefined && !queue.paused && queue.leaving !== "quitting") {
    return { queue: { ...queue, running: input, waiting }, effects: [{ type: "start", input }] };
  }
  if (queue.leaving === "no") return { queue, effects: [] };
  return { queue: { ...EMPTY_QUEUE, leaving: "gone" }, effects: [...discardAll(queue.waiting), { type: "exit" }] };
}

const discardAll = <Input>(inputs: readonly Input[]) => inputs.map((input) => ({ type: "discard" as const, input }));
