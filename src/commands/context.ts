import type { Emit } from "../core/events.ts";
import type { Host } from "../core/feature.ts";
import { localize } from "../core/language.ts";
import { m } from "./messages.ts";
import { openSetup, type Setup } from "./setup.ts";
import { describeProblem } from "./sources/layers.ts";

/** The feature's state within one conversation. */
export interface CommandsContext {
  /** It gives each notice only once, since files and models are looked at again for every input. */
  host: Host;
  setup: Setup;
  /** The primary agent that the user chose. */
  agent?: string;
}

const MAX_FAULTY_FILES_SHOWN = 10;

export async function openCommandsContext(host: Host): Promise<CommandsContext> {
  const givenNotices = new Set<string>();
  const emit: Emit = (event) => {
    if (event.type === "notice") {
      const text = localize(event.message, "en");
      if (givenNotices.has(text)) return;
      givenNotices.add(text);
    }
    host.emit(event);
  };

  const faultyFiles = new Set<string>();
  const setup = await openSetup(host.project, (problem) => {
    const isMarkdown = problem.path.endsWith(".md");
    if (isMarkdown) faultyFiles.add(problem.path);
    const isOneTooMany = isMarkdown && faultyFiles.size > MAX_FAULTY_FILES_SHOWN;
    const message = isOneTooMany ? m.moreProblems : describeProblem(problem, host.project.dir);
    emit({ type: "notice", level: "warning", message });
  });
  return { host: { ...host, emit }, setup };
}
