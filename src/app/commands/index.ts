import type { SlashCommand } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";
import type { ProjectSession } from "../session.ts";
import type { ConversationStatus } from "../status.ts";
import { flowCommands } from "./flow.ts";
import { historyCommands } from "./history.ts";
import { infoCommands } from "./info.ts";
import { modelCommand } from "./model.ts";

/** What a built-in command may do to the conversation. */
export interface Controls {
  session(): ProjectSession;
  status(): ConversationStatus;
  commands(): Promise<SlashCommand[]>;
  act(action: "cancel" | "quit" | "next" | "drop"): void;
  sendQueuedNow(): number;
  switchTo(project: Project): Promise<void>;
}

/** With the features' own, this one table drives dispatch, /help, completion and what may run while busy. */
export const builtInCommands = (controls: Controls): SlashCommand[] => [
  ...infoCommands(controls),
  modelCommand(controls),
  ...historyCommands(controls),
  ...flowCommands(controls),
];
