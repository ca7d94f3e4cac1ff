import { existsSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { toFailure } from "../../core/failure.ts";
import type { Feature, Host } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";

export const getInputHistoryPath = ({ stateDir }: Project): string => join(stateDir, "input-history.json");

/** What was typed in this project before, the oldest first. Where it cannot be read, the next input says why. */
export async function loadInputHistory(project: Project): Promise<string[]> {
  if (!project.settings.history?.keep) return [];
  const { readInputs } = await import("./file.ts");
  const inputs = await readInputs(project).catch(() => []);
  return inputs.map(({ text }) => text);
}

/** Keeps what a person types, for the up key, where conversations are kept. It goes when its conversation does. */
export function createInputHistoryFeature({ project, ask, emit, conversation }: Host): Feature {
  const queue = pLimit(1);
  const waitForWrites = () => queue(() => {});
  let warned = false;

  /** One change after another, and never in the way of the input itself. */
  function change(write: (file: typeof import("./file.ts")) => Promise<void>): Promise<void> {
    return queue(async () => write(await import("./file.ts"))).catch((error) => {
      if (!warned) emit({ type: "notice", level: "warning", message: toFailure(error, "storage_failed").text });
      warned = true;
    });
  }

  function remember(text: string): void {
    if (!ask || !project.settings.history?.keep) return;
    const { id } = conversation();
    void change((file) => file.addInput(project, id, text));
  }

  return {
    onInput: remember,
    onSteer: remember,
    async onConversationErased(id) {
      await waitForWrites();
      if (existsSync(getInputHistoryPath(project))) await change((file) => file.eraseInputs(project, id));
    },
    close: waitForWrites,
  };
}
