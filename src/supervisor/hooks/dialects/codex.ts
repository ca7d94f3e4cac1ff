import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseJson } from "../../../core/records.ts";
import { asFields, asString } from "../../agents/adapter.ts";
import { findCodexHome, readItem, readToolResult } from "../../agents/codex.ts";
import type { SupervisedEvent } from "../../event.ts";
import { m } from "../messages.ts";
import { chooseContextReply } from "./claude.ts";
import type { HookDialect } from "./dialect.ts";

const SEARCHED_BYTES = 2 ** 20;
const LONGEST_WAIT_MS = 50;
const POLL_MS = 2;

export const codexDialect: HookDialect = {
  locateSettings: (env) => join(findCodexHome(env), "hooks.json"),
  events: ["UserPromptSubmit", "PostToolUse", "Stop"],
  afterInstall: m.trustInCodex,
  showsStopNotice: true,
  chooseReply: chooseContextReply,
  async readStep({ tool_name, tool_input, tool_response, tool_use_id, transcript_path }) {
    const isCommand = tool_name === "Bash";
    const recorded = isCommand ? await waitForCommand(asString(transcript_path), asString(tool_use_id)) : undefined;
    return recorded ?? readToolResult(asString(tool_name), tool_input, tool_response);
  },
};

/** Codex does not tell a hook how a command exited. Its transcript does, at most a moment later. */
async function waitForCommand(transcript: string, callId: string): Promise<SupervisedEvent | undefined> {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ; await sleep(POLL_MS)) {
    // Without a transcript, the hook's own account of the call has to do.
    const end = await readEnd(transcript).catch(() => undefined);
    if (!callId || !end?.length) return undefined;

    const command = findCommand(end, callId);
    if (command || Date.now() > deadline) return command;
  }
}

async function readEnd(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const length = Math.min(size, SEARCHED_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, size - length);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** It parses only the lines that hold the call's id, from the last one back. */
function findCommand(lines: Buffer, callId: string): SupervisedEvent | undefined {
  let rest = lines;
  for (let at = rest.lastIndexOf(callId); at >= 0; at = rest.lastIndexOf(callId)) {
    const start = rest.lastIndexOf("\n", at) + 1;
    const end = rest.indexOf("\n", at);
    const record = asFields(parseJson(rest.toString("utf8", start, end < 0 ? rest.length : end)));
    const { type, item } = asFields(record.payload);
    if (type === "item_completed" && asFields(item).id === callId) return readItem(asFields(item))[0];
    rest = rest.subarray(0, start);
  }
  return undefined;
}
