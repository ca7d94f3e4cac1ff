import type { SlashCommand } from "../../core/feature.ts";
import type { ConversationControls } from "./controls.ts";
import { createFlowCommands } from "./flow.ts";
import { createHistoryCommands } from "./history.ts";
import { createInfoCommands } from "./info.ts";
import { createModelCommand } from "./model.ts";

/** With the features' own, this one table drives dispatch, /help, completion and what may run while busy. */
export const createConversationCommands = (controls: ConversationControls): SlashCommand[] => [
  ...createInfoCommands(controls),
  createModelCommand(controls),
  ...createHistoryCommands(controls),
  ...createFlowCommands(controls),
];
