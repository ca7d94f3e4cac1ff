import type { Emit } from "../core/events.ts";
import type { Host } from "../core/feature.ts";
import { localize, type Phrase } from "../core/language.ts";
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

const MAX_PROBLEMS = 10;

export async function openCommandsContext(host: Host): Promise<CommandsContext> {
  const told = new Set<string>();
  const paths = new Set<string>();
  const emit: Emit = (event) => {
    const notice = event.type === "notice" && localize(event.message, "en");
    if (notice && told.has(notice)) return;
    if (notice) told.add(notice);
    host.emit(event);
  };
  const warn = (message: Phrase) => emit({ type: "notice", level: "warning", message });
  const setup = await openSetup(host.project, (problem) => {
    if (problem.path.endsWith(".md") && paths.add(problem.path).size > MAX_PROBLEMS) warn(m.moreProblems);
    else warn(describeProblem(problem, host.project.dir));
  });
  return { host: { ...host, emit }, setup };
}
