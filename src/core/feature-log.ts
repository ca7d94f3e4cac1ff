/** A feature's view of the open conversation's log. /clear and /resume open another, so ask the host each time. */
export interface FeatureLog {
  readonly id: string;
  /** Whether the conversation is kept on disk, and so outlasts this process. */
  readonly kept: boolean;
  /** Adds an entry that the model never sees. `data` is JSON, and any text in it must already be masked. */
  append(kind: string, data: unknown): void;
  /** The entries of one kind, oldest first. They may come from disk, so check their shape. */
  read(kind: string): readonly FeatureEntry[];
}

export interface FeatureEntry {
  /** The input that was running, by the id that its events and the ledger carry. */
  execution: string | undefined;
  data: unknown;
}

/** One item of the model's to-do list. */
export interface Todo {
  text: string;
  status: "pending" | "doing" | "done";
}
