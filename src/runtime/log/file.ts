// Writes a conversation to disk: a header line, then one line for each entry.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { type Failure, toFailure } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";
import type { Project } from "../../core/project.ts";
import type { Redactor } from "../../core/redact.ts";
import { openAppender } from "../appender.ts";
import type { LogEntry } from "./entries.ts";
import { ConversationLog, type LogFile } from "./log.ts";

export const FORMAT_VERSION = 1;
const TITLE_LENGTH = 120;

export const getConversationsFolder = ({ stateDir }: Project): string => join(stateDir, "conversations");
export const getConversationPath = (project: Project, id: string): string =>
  join(getConversationsFolder(project), `${id}.jsonl`);

export function createLog(project: Project): ConversationLog {
  const id = createId();
  return new ConversationLog(id, new ConversationFile(project, id));
}

export class ConversationFile implements LogFile {
  readonly #project: Project;
  readonly #appender: ReturnType<typeof openAppender>;
  /** An empty file whose name tells other processes that this one has the conversation open. */
  readonly claimPath: string;
  #claimed = false;
  /** Settled by the first entry, so that a file always holds its conversation from the start. */
  #kept: boolean | undefined;

  constructor(project: Project, id: string) {
    this.#project = project;
    this.#appender = openAppender(getConversationPath(project, id));
    this.claimPath = join(getConversationsFolder(project), `${id}.${process.pid}.${createId()}.open`);
  }

  get kept(): boolean {
    return this.#kept ?? this.#project.settings.history?.keep ?? false;
  }

  /** Takes a stored conversation, to add to it. */
  reopen(): void {
    this.#kept = true;
    this.#claim();
  }

  write(entry: LogEntry): void {
    const isFirst = this.#kept === undefined;
    this.#kept = this.kept;
    if (!this.#kept) return;
    const masked = maskEntry(entry, this.#project.redactor);
    if (isFirst) {
      // A failure here comes again before the next request, which it stops.
      this.flush();
      this.#appender.append(JSON.stringify({ formatVersion: FORMAT_VERSION, title: makeTitle(masked) }));
    }
    this.#appender.append(JSON.stringify(masked));
  }

  flush(): Failure | undefined {
    try {
      if (this.#kept) this.#claim();
      return this.#appender.flush();
    } catch (error) {
      return toFailure(error, "storage_failed");
    }
  }

  close(): void {
    this.#appender.flush();
    if (this.#claimed) rmSync(this.claimPath, { force: true });
  }

  #claim(): void {
    if (this.#claimed) return;
    mkdirSync(getConversationsFolder(this.#project), { recursive: true, mode: 0o700 });
    writeFileSync(this.claimPath, "", { mode: 0o600 });
    this.#claimed = true;
  }
}

const makeTitle = (first: LogEntry): string =>
  "text" in first ? first.text.trim().slice(0, TITLE_LENGTH).replace(/\s+/g, " ") : "";

/** Masks what the user and the model wrote. A result that came from a tool was masked on its way out. */
function maskEntry(entry: LogEntry, redactor: Redactor): LogEntry {
  if (entry.type === "reply") return { ...entry, message: maskReply(entry.message, redactor) };
  if (entry.type === "result" && entry.shown) return entry;
  if (entry.type === "feature") return { ...entry, data: maskStrings(entry.data, redactor.maskCredentials) };
  return "text" in entry ? { ...entry, text: redactor.mask(entry.text) } : entry;
}

/** Keeps only what a later request needs. The other fields may hold a provider's own text. */
function maskReply(message: AssistantMessage, redactor: Redactor): AssistantMessage {
  const content = message.content.flatMap((part): AssistantMessage["content"] => {
    if (part.type === "text") return [{ ...part, text: redactor.mask(part.text) }];
    // Providers sign reasoning and refuse it once it is changed, so reasoning that holds a secret is left out.
    if (part.type === "thinking") return redactor.mask(part.thinking) === part.thinking ? [part] : [];
    const { argumentsError: _, ...call } = part;
    return [{ ...call, name: redactor.mask(call.name), arguments: maskArguments(call.arguments, redactor) }];
  });
  const { role, api, provider, model, usage, stopReason, timestamp } = message;
  return { role, content, api, provider, model, usage, stopReason, timestamp };
}

/** The path that a call names tells the mask what kind of file the other arguments are meant for. */
export function maskArguments<Args>(args: Args, redactor: Redactor): Args {
  const { path } = (args ?? {}) as { path?: unknown };
  return maskStrings(args, (text) => redactor.mask(text, typeof path === "string" ? path : undefined));
}

const maskStrings = <T>(data: T, mask: (text: string) => string): T =>
  JSON.parse(JSON.stringify(data ?? null, (_, value) => (typeof value === "string" ? mask(value) : value)));
