import type { Conversation, ConversationOptions } from "../app/conversation.ts";
import type { Allowance, Question } from "../core/ask.ts";
import { readPackageManifest } from "../core/package.ts";
import { shortPath } from "./describe.ts";
import { oneLine } from "./harmless.ts";
import type { Look } from "./look.ts";
import type { ScreenRow } from "./rows.ts";

export interface ViewOptions {
  allowed: Allowance[];
  json?: boolean;
  resume?: ConversationOptions["resume"];
}

/** A running view. `closed` settles once the conversation has ended and the terminal is as it was. */
export interface View {
  conversation: Conversation;
  closed: Promise<void>;
}

export const banner = (dir: string, tips: string, { accent, bold, muted }: Look): ScreenRow[] => [
  { mark: "", text: `${bold(accent("kcode"))} ${muted(readPackageManifest().version)}  ${oneLine(shortPath(dir))}` },
  { mark: "", text: muted(tips) },
];

/** What a person's first start types for them, where no model is set. */
export const firstInput = (conversation: Conversation): string | undefined =>
  conversation.status().model ? undefined : "/model setup";

/** Whether a line typed at a question is a command such as /status, and not an answer such as /opt/sdk. */
export const isCommand = (line: string, { secret }: Question): boolean => !secret && /^\/[a-z-]+(\s|$)/.test(line);
