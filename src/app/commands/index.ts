import type { SlashCommand } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";
import type { ProjectSession } from "../session.ts";
import type { ConversationStatus } from "../status.ts";
import { createFlowCommands } from "./flow.ts";
import { createHistoryCommands } from "./history.ts";
import { createInfoCommands } from "./info.ts";
import { createModelCommand } from "./model.ts";

/** What a built-in command may do to the conversation. */
export interface ConversationControls {
  session(): ProjectSession;
  status(): ConversationStatus;
  listCommands(): Promise<SlashCommand[]>;
  act(action: "cancel" | "quit" | "next" | "drop"): void;
  sendQueuedNow(): number;
  switchTo(project: Project): Promise<void>;
}

/** With the features' own, this one table drives dispatch, /help, completion and what may run while busy. */
export const createConversationCommands = (controls: ConversationControls): SlashCommand[] => [
  ...createInfoCommands(controls),
  createModelCommand(controls),
  ...createHistoryCommands(controls),
  ...createFlowCommands(controls),
];
