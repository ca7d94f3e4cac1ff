import type { AgentEvent } from "@earendil-works/pi-agent-core";
import type { Emit } from "../core/events.ts";
import type { Redactor } from "../core/redact.ts";
import { type AnswerDelta, isBroken } from "./model/request.ts";

/** Turns the loop's events into the public answer: it has no secret, however it is split. */
export function createAnswerStream(emit: Emit, redactor: Redactor | undefined): (event: AgentEvent) => void {
  if (!redactor) return () => {};
  let masked = redactor.stream();

  function show(text: string): void {
    if (text) emit({ type: "text", text });
  }

  const showDelta = ({ delta, replaces }: AnswerDelta): void => {
    emit({ type: "activity", activity: "answering" });
    if (replaces) {
      masked = redactor.stream();
      emit({ type: "text", text: "", replaces });
    }
    show(masked.push(delta));
  };

  return (event) => {
    if (event.type === "message_update") {
      const update = event.assistantMessageEvent;
      if (update.type === "thinking_delta") emit({ type: "activity", activity: "reasoning" });
      if (update.type === "toolcall_start") emit({ type: "activity", activity: "answering" });
      if (update.type === "text_delta") showDelta(update);
    } else if (event.type === "message_end" && event.message.role === "assistant") {
      // What a broken stream held back may be the first half of a key.
      if (!isBroken(event.message)) show(masked.flush());
      masked = redactor.stream();
    }
  };
}
