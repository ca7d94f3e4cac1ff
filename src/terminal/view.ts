import type { Conversation, ConversationOptions } from "../app/conversation.ts";
import type { Allowance, Question } from "../core/ask.ts";
import { readPackageManifest } from "../core/package.ts";
import { abbreviateHome } from "./draw-event.ts";
import { toSafeLine } from "./escape.ts";
import type { ScreenRow } from "./rows.ts";
import type { Theme } from "./theme.ts";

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

export const drawBanner = (dir: string, tips: string, { accent, bold, muted }: Theme): ScreenRow[] => [
  {
    mark: "",
    text: `${bold(accent("kcode"))} ${muted(readPackageManifest().version)}  ${toSafeLine(abbreviateHome(dir))}`,
  },
  { mark: "", text: muted(tips) },
];

/** Where no model is set, the view types this for the user as it starts. */
export const chooseFirstInput = (conversation: Conversation): string | undefined =>
  conversation.status().model ? undefined : "/model setup";

/** Whether a line typed at a question is a command such as /status, and not an answer such as /opt/sdk. */
export const isCommandNotAnswer = (line: string, { secret }: Question): boolean =>
  !secret && /^\/[a-z-]+(\s|$)/.test(line);
