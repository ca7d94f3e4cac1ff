import { basename, resolve } from "node:path";
import { parseJson } from "../../core/records.ts";
import type { TrajectoryReader } from "../trajectories.ts";
import { type AgentAdapter, asFields, type TranscriptReader } from "./adapter.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { kimi } from "./kimi.ts";
import { pi } from "./pi.ts";

export const ADAPTERS: AgentAdapter[] = [kimi, claude, codex, pi];

const LAUNCHER = /^(?:npx|bunx|pnpm|dlx|node|env|-.*|\w+=.*)$/;

/** The agent that a command line starts, also through `npx` and its like. */
export function findAdapter(command: readonly string[]): AgentAdapter | undefined {
  const program = command
    .map((word) => (/^\w+=/.test(word) ? word : basename(word).replace(/@.*$|\.(?:exe|cmd|bat|[cm]?js)$/i, "")))
    .find((name) => !LAUNCHER.test(name));
  return ADAPTERS.find((adapter) => adapter.program.test(program?.toLowerCase() ?? ""));
}

/** Any agent's transcript, for `kcode replay`. */
export const readTranscript: TrajectoryReader = (path, text) => {
  for (const record of recordsIn(text)) {
    const adapter = ADAPTERS.find(({ isOwnRecord: wrote }) => wrote(record));
    if (adapter)
      return [{ id: adapter.readSessionId(resolve(path)), events: happeningsIn(text, adapter.createReader()) }];
  }
  return undefined;
};

// One at a time: parsed, a long transcript takes several times its size.
function* recordsIn(text: string) {
  for (const line of text.split("\n")) yield asFields(parseJson(line));
}

function* happeningsIn(text: string, read: TranscriptReader) {
  for (const record of recordsIn(text)) yield* read(record);
}
