import { Failure } from "../core/failure.ts";
import type { Feature, Host } from "../core/feature.ts";
import { arr, bool, obj, opt, str } from "../core/schema.ts";
import { defineTool } from "../core/tool.ts";
import { m } from "./messages.ts";

/** Lets the model ask the user outside a run. A run's own tool also records the answer as a fact. */
export function createAskUserFeature({ ask }: Host, isInRun: () => Promise<boolean>): Feature {
  const tool = defineTool({
    name: "ask_user",
    description: "Ask the user what only they can decide.",
    parameters: obj({ question: str({ minLength: 1 }), options: opt(arr(str())), multiple: opt(bool()) }),
    effect: "read",
    mainAgentOnly: true,
    subject: ({ question }) => question,
    async run({ question, options = [], multiple }, { signal }) {
      if (await isInRun()) throw new Failure("invalid_call", m.askInRun);
      if (!ask) throw new Failure("not_allowed", m.nobodyToAsk);

      const choices = options.map((option) => ({ value: option, label: option }));
      const answers = await ask({ title: question, options: choices, multiple, custom: true }, signal);
      signal.throwIfAborted();
      if (!answers?.length) return { text: m.notAnswered, failed: true };
      return { text: `The user answers: ${answers.join("; ")}`, summary: answers.join("; ") };
    },
  });

  return {
    async tools(audience) {
      if (audience === "anyone") return [tool];
      const isUseful = ask !== undefined && !(await isInRun());
      return isUseful ? [tool] : [];
    },
  };
}
