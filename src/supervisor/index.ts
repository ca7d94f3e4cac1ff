// The supervisor as a feature of kcode's own conversations. The rest is loaded when a prompt first reaches the model.
import { toFailure } from "../core/failure.ts";
import type { Feature, Host } from "../core/feature.ts";
import { obj, str } from "../core/schema.ts";
import { SUPERVISOR_DEFAULTS } from "../core/settings/supervisor.ts";
import { defineTool } from "../core/tool.ts";
import { NO_USAGE } from "../core/usage.ts";
import { m } from "./messages.ts";
import type { OwnSupervision } from "./own.ts";
import { parseReviewRequest } from "./requests.ts";

export interface Supervisor extends Feature {
  searchLessons(words: string, limit: number): Promise<{ title: string; text: string; source: string }[]>;
}

export function supervisor(host: Host): Supervisor {
  const { project, emit } = host;
  let own: OwnSupervision | undefined;
  /** The typed line. It becomes a turn only if it reaches the model, which `/usage` or `/kd status` never does. */
  let typedLine: string | undefined;

  /** The input that is being handled, and whether it has reached the model. */
  let running: { input: number; isTurn: boolean } | undefined;

  async function load(): Promise<OwnSupervision> {
    const { superviseOwn } = await import("./own.ts");
    own ??= superviseOwn(host);
    return own;
  }

  const lessonSearch = defineTool({
    name: "kd_lessons",
    description: "Search lessons learnt in this project: past errors and their fixes.",
    parameters: obj({ query: str({ minLength: 1 }) }),
    effect: "read",
    subject: ({ query }) => query,
    async run({ query }) {
      const [{ runLessonSearch }, { memory }] = await Promise.all([import("./search.ts"), load()]);
      return runLessonSearch(memory, query);
    },
  });

  return {
    tools: (audience) => (audience === "anyone" ? [lessonSearch] : []),
    async searchLessons(words, limit) {
      const [{ findLessonResults }, { memory }] = await Promise.all([import("./search.ts"), load()]);
      return findLessonResults(memory, words, limit, emit);
    },
    onInput(line) {
      typedLine = line;
    },
    onSteer(text) {
      typedLine = text;
    },
    async takePrompt(line, turn) {
      const focus = parseReviewRequest(line);
      if (focus !== undefined) await (await load()).review(focus, turn);
      return focus !== undefined;
    },
    async notes() {
      const supervision = await load();
      if (running) running.isTurn = true;
      if (typedLine !== undefined) await supervision.prompted(typedLine);
      typedLine = undefined;
      return supervision.notes();
    },
    afterStep: async (step, signal) => (await load()).afterStep(step, signal),
    watchSubagent: async () => (await load()).watchSubagent(),
    observer(event) {
      if (event.type === "cleared" || event.type === "resumed") own?.forget();
      if (event.type === "started") running = { input: event.input, isTurn: false };
      if (event.type !== "ended" || event.input !== running?.input || !running.isTurn) return;
      own
        ?.ended(event.status)
        .catch((error) => emit({ type: "notice", level: "warning", message: toFailure(error).text }));
    },
    usage() {
      const { model, maxTokens: budget = SUPERVISOR_DEFAULTS.maxTokens } = project.settings.supervisor ?? {};
      if (!model) return undefined;
      const data = own?.usage() ?? { ...NO_USAGE, spent: 0, budget };
      return { name: "side", message: m.usage(data, data.spent, budget), data };
    },
    close: async () => own?.close(),
  };
}
