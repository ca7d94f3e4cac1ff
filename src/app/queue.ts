/** What runs and what waits. `step` is the whole of the rules for stopping and queueing. */
export interface Queue<Input> {
  running: Input | undefined;
  cancelling: boolean;
  waiting: readonly Input[];
  /** After a cancellation nothing that waits is sent until /next. */
  paused: boolean;
  /** `draining` finishes what waits, as at the end of piped input; `quitting` only the cleanup. */
  leaving: "no" | "draining" | "quitting" | "gone";
}

export type QueueAction<Input> =
  | { type: "submit" | "withdraw"; input: Input }
  | { type: "finished" | "cancel" | "interrupt" | "quit" | "drain" | "next" | "drop" };

export type QueueEffect<Input> = { type: "start" | "queued" | "abort" | "discard"; input: Input } | { type: "exit" };

type Change<Input> = { queue: Queue<Input>; effects: QueueEffect<Input>[] };

export const EMPTY_QUEUE: Queue<never> = {
  running: undefined,
  cancelling: false,
  waiting: [],
  paused: false,
  leaving: "no",
};

export function step<Input>(queue: Queue<Input>, action: QueueAction<Input>): Change<Input> {
  const changed = apply(queue, action);
  const settled = settle(changed.queue);
  return { queue: settled.queue, effects: [...changed.effects, ...settled.effects] };
}

function apply<Input>(queue: Queue<Input>, action: QueueAction<Input>): Change<Input> {
  const { running, cancelling, waiting, leaving } = queue;
  const to = (fields: Partial<Queue<Input>>, ...effects: QueueEffect<Input>[]) => ({
    queue: { ...queue, ...fields },
    effects,
  });
  switch (action.type) {
    case "submit": {
      const { input } = action;
      if (leaving === "quitting" || leaving === "gone") return to({}, { type: "discard", input });
      if (running === undefined) return to({ running: input }, { type: "start", input });
      return to({ waiting: [...waiting, input] }, { type: "queued", input });
    }
    case "withdraw":
      return to({ waiting: waiting.filter((input) => input !== action.input) });
    case "finished":
      return to({ running: undefined, cancelling: false, paused: queue.paused && waiting.length > 0 });
    case "cancel":
      if (running === undefined || cancelling) return to({});
      return to({ cancelling: true, paused: true }, { type: "abort", input: running });
    case "interrupt":
      return apply(queue, { type: running === undefined || cancelling ? "quit" : "cancel" });
    case "quit":
      return leaving === "gone" ? to({}) : apply({ ...queue, leaving: "quitting" }, { type: "cancel" });
    case "drain":
      return to({ leaving: leaving === "no" ? "draining" : leaving });
    case "next":
      return to({ paused: cancelling });
    case "drop":
      return to({ waiting: [], paused: cancelling }, ...discarded(waiting));
  }
}

/** Once nothing runs, starts what waits or leaves. */
function settle<Input>(queue: Queue<Input>): Change<Input> {
  const [input, ...waiting] = queue.waiting;
  if (queue.running !== undefined || queue.leaving === "gone") return { queue, effects: [] };
  if (input !== undefined && !queue.paused && queue.leaving !== "quitting") {
    return { queue: { ...queue, running: input, waiting }, effects: [{ type: "start", input }] };
  }
  if (queue.leaving === "no") return { queue, effects: [] };
  return { queue: { ...EMPTY_QUEUE, leaving: "gone" }, effects: [...discarded(queue.waiting), { type: "exit" }] };
}

const discarded = <Input>(inputs: readonly Input[]) => inputs.map((input) => ({ type: "discard" as const, input }));
