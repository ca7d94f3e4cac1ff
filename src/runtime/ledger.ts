// The ledger records what each execution did and cost, with none of anyone's words.
import { join } from "node:path";
import type { ObservedEvent } from "../core/events.ts";
import type { Failure } from "../core/failure.ts";
import { openAppender } from "./appender.ts";

const FORMAT_VERSION = 1;

/** The events that are recorded, and which of their fields. None of these can hold anyone's words. */
const RECORDED: Partial<Record<ObservedEvent["type"], readonly string[]>> = {
  request: ["call", "estimate", "window"],
  tool: ["name", "effect", "state", "reason"],
  summary: ["state"],
  finding: ["kind"],
  ended: ["status", "reason", "facts"],
};

const COMMON_FIELDS = ["execution", "elapsedMs", "type"];

export type Ledger = ReturnType<typeof openLedger>;

/** Each event is one JSON line, and each day has its own file. Each line is one append, so a killed process leaves whole lines. */
export function openLedger(stateDir: string) {
  const path = join(stateDir, "ledger", `${new Date().toISOString().slice(0, 10)}.jsonl`);
  const appender = openAppender(path);
  let failure: Failure | undefined;
  return {
    path,
    /** Why the last event could not be written. Work that cannot be recorded does not go on until it can be. */
    failure: () => failure,
    record(event: ObservedEvent): void {
      const fields = RECORDED[event.type];
      if (!fields) return;
      const kept = Object.entries(event).filter(([key]) => COMMON_FIELDS.includes(key) || fields.includes(key));
      const line = { formatVersion: FORMAT_VERSION, at: new Date().toISOString(), ...Object.fromEntries(kept) };
      failure = appender.append(JSON.stringify(line));
    },
  };
}
