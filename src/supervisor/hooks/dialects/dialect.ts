import type { Phrase } from "../../../core/language.ts";
import type { Fields } from "../../agents/adapter.ts";
import type { SupervisedEvent } from "../../event.ts";

export interface HookReplyText {
  /** For the model. It may be empty. */
  advice: string;
  /** For the user. */
  notice: string;
  /** The notice, with only the first line of each message that also has advice. */
  headlines: string;
}

/** Gives the JSON that the hook prints. */
export type HookReply = (text: HookReplyText) => object;

/** How one agent's hooks are set up, what they are told, and how they can answer. */
export interface HookDialect {
  locateSettings(env: NodeJS.ProcessEnv): string;
  events: string[];
  /** What the user must still do. */
  afterInstall?: Phrase;
  /** The step that a tool event tells of. */
  readStep(payload: Fields): SupervisedEvent | Promise<SupervisedEvent>;
  /** Undefined where this event can carry nothing. Advice then waits for one that can. */
  chooseReply(payload: Fields): HookReply | undefined;
  /** Nothing can be added to a failed call's result, so advice on it may have to refuse the next call or the stop. */
  needsRefusals?: boolean;
  /** After one refused stop it ignores the next refusal. */
  continuesOnce?: boolean;
  /** It shows the user a notice from a stop that is not refused. */
  showsStopNotice?: boolean;
}
