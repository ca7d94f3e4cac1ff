import { basename, resolve } from "node:path";
import { parseJson } from "../../core/records.ts";
import type { TrajectoryReader } from "../trajectories.ts";
import { type AgentAdapter, asFields, type TranscriptReader } from "./adapter.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { kimi } from "./kimi.ts";
import { pi } from "./pi.ts";

export const ADAPTERS: AgentAdapter[] = [kimi, claude, codex, pi];

/** What may come before the program's name: a launcher, its options, and variables such as `DEBUG=1`. */
const LAUNCHER = /^(?:npx|bunx|pnpm|dlx|node|env|-.*|\w+=.*)$/;

/** `@openai/codex@latest` and `/opt/bin/codex.js` both give `codex`. A variable stays as it is. */
function toProgramName(word: string): string {
  if (/^\w+=/.test(word)) return word;
  return basename(word).replace(/@.*$|\.(?:exe|cmd|bat|[cm]?js)$/i, "");
}

/** The agent that a command line starts, also through `npx` and its like. */
export function findAdapter(command: readonly string[]): AgentAdapter | undefined {
  const program = command.map(toProgramName).find((name) => !LAUNCHER.test(name));
  return ADAPTERS.find((adapter) => adapter.program.test(program?.toLowerCase() ?? ""));
}

/** Any agent's transcript, for `kcode replay`. */
export const readTranscript: TrajectoryReader = (path, text) => {
  for (const record of parseRecords(text)) {
    const adapter = ADAPTERS.find(({ isOwnRecord }) => isOwnRecord(record));
    if (adapter)
      return [{ id: adapter.readSessionId(resolve(path)), events: readEvents(text, adapter.createReader()) }];
  }
  return undefined;
};

// Records are parsed one at a time, because a parsed transcript takes several times its size in memory.
function* parseRecords(text: string) {
  for (const line of text.split("\n")) yield asFields(parseJson(line));
}

function* readEvents(text: string, read: TranscriptReader) {
  for (const record of parseRecords(text)) yield* read(record);
}
