import type { SlashCommand } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";
import type { ProjectSession } from "../session.ts";
import type { ConversationStatus } from "../status.ts";

/** What a built-in command may do to the conversation. */
export interface ConversationControls {
  /** It is a function, since /project opens another session. */
  session(): ProjectSession;
  status(): ConversationStatus;
  listCommands(): Promise<SlashCommand[]>;
  act(action: "cancel" | "quit" | "next" | "drop"): void;
  sendQueuedNow(): number;
  switchTo(project: Project): Promise<void>;
}
