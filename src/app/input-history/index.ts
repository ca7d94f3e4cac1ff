import { existsSync } from "node:fs";

import pLimit from "p-limit";
import { toFailure } from "../../core/failure.ts";
import type { Feature, Host } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";

import { getInputHistoryPath } from "./path.ts";

/** What was typed in this project before, the oldest first. Where it cannot be read, the next input says why. */
export async function loadInputHistory(project: Project): Promise<string[]> {
  if (!project.settings.history?.keep) return [];
  const { readInputs } = await import("./file.ts");
  const inputs = await readInputs(project).catch(() => []);
  return inputs.map(({ text }) => text);
}

/** Under `history.keep`, stores what a person types, for the up key. An input is erased with its conversation. */
export function createInputHistoryFeature({ project, ask, emit, conversation }: Host): Feature {
  const queue = pLimit(1);
  const waitForWrites = () => queue(() => {});
  let warned = false;

  /** Changes are made one after another. One that fails gives a warning, and never fails the input. */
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
