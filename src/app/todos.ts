import type { Feature, Host } from "../core/feature.ts";
import type { FeatureLog, Todo } from "../core/feature-log.ts";
import { maskData } from "../core/redact.ts";
import { arr, obj, oneOf, str } from "../core/schema.ts";
import { defineTool } from "../core/tool.ts";
import { m } from "./messages.ts";

const KIND = "todos";
const ITEMS = arr(obj({ text: str(), status: oneOf(["pending", "doing", "done"]) }));

/** The list is whatever the log last says, so it follows /clear and /resume. */
export function readTodos(log: FeatureLog): readonly Todo[] {
  const items = log.read(KIND).at(-1)?.data;
  return Array.isArray(items) ? items : [];
}

/** The model's to-do list, which the user sees. A run has its plan instead. */
export function createTodoFeature({ project, conversation, emit }: Host, isInRun: () => Promise<boolean>): Feature {
  const tool = defineTool({
    name: "todo",
    description: "Show the user your whole to-do list. Only for long tasks; send it along with other calls.",
    parameters: obj({ items: ITEMS }),
    effect: "read",
    mainAgentOnly: true,
    async run(args) {
      const items = maskData(project.redactor, args.items);
      conversation().append(KIND, items);
      emit({ type: "todos", items });
      const progress = m.todosDone(items.filter(({ status }) => status === "done").length, items.length);
      return { text: progress, summary: progress, lasting: KIND };
    },
  });

  return {
    async tools(audience) {
      const isHidden = audience === "model" && (await isInRun());
      return isHidden ? [] : [tool];
    },
  };
}
