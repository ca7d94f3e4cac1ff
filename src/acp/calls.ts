import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { Event } from "../core/events.ts";
import { createId } from "../core/hash.ts";
import type { Effect } from "../core/tool.ts";
import { toSafeLine } from "../terminal/escape.ts";
import { toDiffContent, toMarkdown, toSafeCodeBlock, toTextContent } from "./content.ts";
import type { EditorClient } from "./editor-client.ts";

type ToolEvent = Extract<Event, { type: "tool" }>;

/** Each update replaces the last, so a running command shows only the end of its output. */
const MAX_LIVE_CHARS = 8000;

const KIND_BY_NAME: Record<string, acp.ToolKind> = {
  grep: "search",
  find: "search",
  web_fetch: "fetch",
  todo: "think",
};
const KIND_BY_EFFECT: Record<Effect, acp.ToolKind> = { read: "read", write: "edit", execute: "execute" };

/** Shows tool calls, each from its start to its end. */
export class ToolCallCards {
  readonly #editor: EditorClient;
  readonly #dir: () => string;
  /** By the id in their events. Those ids repeat in a resumed conversation, so the editor is given a random one. */
  readonly #running = new Map<string, { call: acp.ToolCall; output: string }>();

  constructor(editor: EditorClient, dir: () => string) {
    this.#editor = editor;
    this.#dir = dir;
  }

  find(id: string | undefined): acp.ToolCall | undefined {
    return id === undefined ? undefined : this.#running.get(id)?.call;
  }

  show(event: ToolEvent): void {
    if (event.state === "started") {
      const call = this.#describe(event);
      this.#running.set(event.id, { call, output: "" });
      this.#editor.update({ sessionUpdate: "tool_call", ...call, status: "in_progress" });
      return;
    }

    const started = this.find(event.id);
    const result = {
      status: event.state === "done" ? "completed" : "failed",
      content: this.#describeResult(event),
    } as const;
    this.#running.delete(event.id);
    if (started) this.#editor.update({ sessionUpdate: "tool_call_update", toolCallId: started.toolCallId, ...result });
    else this.#editor.update({ sessionUpdate: "tool_call", ...this.#describe(event), ...result });
  }

  showOutput({ id, text }: Extract<Event, { type: "output" }>): void {
    const running = this.#running.get(id);
    if (!running) return;
    running.output = `${running.output}${text.replace(/\n$/, "")}\n`.slice(-MAX_LIVE_CHARS);
    const content = [toTextContent(toSafeCodeBlock(running.output))];
    this.#editor.update({ sessionUpdate: "tool_call_update", toolCallId: running.call.toolCallId, content });
  }

  #describe({ name, effect, agent, subject, args }: ToolEvent): acp.ToolCall {
    const title = [agent && `${agent}:`, name, subject].filter(Boolean).join(" ");
    const { path } = (args ?? {}) as { path?: unknown };
    return {
      toolCallId: createId(),
      title: toSafeLine(title),
      kind: Object.hasOwn(KIND_BY_NAME, name) ? KIND_BY_NAME[name] : KIND_BY_EFFECT[effect],
      locations: typeof path === "string" ? [{ path: resolve(this.#dir(), path) }] : undefined,
      rawInput: args,
    };
  }

  #describeResult({ diff, output, message, typed }: ToolEvent): acp.ToolCallContent[] {
    if (diff) return toDiffContent(diff, this.#dir());
    // The whole result of a call that the user typed follows in the chat.
    if (output && !typed) return [toTextContent(toSafeCodeBlock(output))];
    return message ? [toTextContent(toMarkdown(message))] : [];
  }
}
