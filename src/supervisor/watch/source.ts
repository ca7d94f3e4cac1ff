import type { SupervisedEvent } from "../event.ts";

/** Where a watched program's conversation is read from. */
export interface ConversationSource {
  onInput(text: string): void;
  onOutput(text: string): void;
  /** Passes on what is new. `isLast` is true once the program has ended. */
  poll(isLast: boolean): Promise<void>;
}

/** Takes what a source reads. */
export interface ConversationListener {
  /** A conversation begins, or is resumed after `earlier`. False where another `kcode watch` has it. */
  begin(conversation: string, earlier: SupervisedEvent[]): Promise<boolean>;
  onEvent(event: SupervisedEvent): Promise<void>;
}
