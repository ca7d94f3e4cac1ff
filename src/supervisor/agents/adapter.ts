import { homedir } from "node:os";
import { join } from "node:path";
import { isRecord } from "../../core/schema.ts";
import { createStepEvent, type SupervisedEvent } from "../event.ts";

export type Fields = Record<string, unknown>;

/**
 * A pattern for the names on each level of folders. A string is the rest of the path.
 * `[/^wd_/, "main/wire.jsonl"]` finds `wd_1/main/wire.jsonl`.
 */
export type FolderPatterns = (RegExp | string)[];

/** All that kcode knows of another agent. */
export interface AgentAdapter {
  name: string;
  /** Matches its program's or its package's name. */
  program: RegExp;
  /** Where its transcripts are. */
  locateTranscripts(env: NodeJS.ProcessEnv): { root: string; levels: FolderPatterns };
  readSessionId(transcript: string): string;
  /** What its hooks call the session, where several transcripts can be one conversation. */
  toThreadId?(sessionId: string): string;
  /** The file that names a session's `cwd`, where the transcript does not. */
  locateCwdFile?(transcript: string): string;
  /** Whether only this agent writes such a record. */
  isOwnRecord(record: Fields): boolean;
  /** Reads one transcript's records in order. One that it does not know gives nothing. */
  createReader(): TranscriptReader;
}

export type TranscriptReader = (record: Fields) => SupervisedEvent[];

/** On Windows the agents use the user's profile, even where Git Bash or a company's policy has set HOME elsewhere. */
export const findUserHome = (env: NodeJS.ProcessEnv, platform = process.platform): string =>
  (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();

export const joinUserHome = (env: NodeJS.ProcessEnv, ...path: string[]): string => join(findUserHome(env), ...path);

// No agent publishes a schema, so every field is read as if it might be missing or of another type.
export const asFields = (value: unknown): Fields => (isRecord(value) ? value : {});
export const asFieldsList = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const asString = (value: unknown): string => (typeof value === "string" ? value : "");

/** A string, or the text blocks of a list: never reasoning or images. */
export const readContentText = (content: unknown): string =>
  asString(content) ||
  asFieldsList(content)
    .flatMap(({ type, text }) => (asString(type).toLowerCase() === "text" ? asString(text) : []))
    .join("\n");

export const toSpeechEvents = (type: "user" | "answer", text: string): SupervisedEvent[] =>
  text.trim() ? [{ type, text }] : [];

/** Joins each result to the call that an earlier record made. */
export function createCallTracker() {
  const openCalls = new Map<unknown, { name: string; args: unknown }>();
  return {
    addCall: (id: unknown, name: unknown, args: unknown) => void openCalls.set(id, { name: asString(name), args }),
    addResult(id: unknown, output: unknown, failed: unknown): SupervisedEvent[] {
      const call = openCalls.get(id);
      openCalls.delete(id);
      return call ? [createStepEvent(call.name, call.args, readContentText(output), failed === true)] : [];
    },
  };
}
