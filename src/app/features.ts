import { promptCommands } from "../commands/index.ts";
import type { Feature, Host } from "../core/feature.ts";
import { kingdee } from "../kingdee/index.ts";
import { supervisor } from "../supervisor/index.ts";
import { createFileTools } from "../tools/index.ts";
import { workflow } from "../workflow/index.ts";
import { createAskUserFeature } from "./ask-user.ts";
import { createHooksFeature } from "./hooks/index.ts";
import { createInputHistoryFeature } from "./input-history/index.ts";
import { createInstructionsFeature } from "./instructions/index.ts";
import { createTodoFeature } from "./todos.ts";

/**
 * Wires the features together. Guards wrap in this order, the first outermost: the project's boundary, then the
 * workflow's gates, then the user's permission, so that nobody is asked about a call that a gate would refuse.
 * Undo's guard denies nothing; it comes before the gates so that it can share their snapshots.
 */
export function createFeatures(host: Host): Feature[] {
  const supervision = supervisor(host);
  const products = kingdee({
    ...host,
    currentRun: () => runs.currentRun(),
    writtenByModel: (paths) => runs.writtenByModel(paths),
    searchLessons: supervision.searchLessons,
  });
  const runs = workflow({ ...host, products });
  const tools = createFileTools({ ...host, readRoots: products.readRoots });
  const isInRun = async () => (await runs.tools?.("model"))?.some(({ name }) => name === "kd_ask_user") ?? false;
  const instructions = createInstructionsFeature(host);
  return [
    { ...instructions, guards: [tools.boundary, ...(instructions.guards ?? [])] },
    tools.undo,
    runs,
    tools,
    tools.shell,
    products,
    promptCommands(host),
    supervision,
    createAskUserFeature(host, isInRun),
    createInputHistoryFeature(host),
    createTodoFeature(host, isInRun),
    createHooksFeature({ ...host, watchForRewrite: tools.watchForRewrite }),
  ];
}
