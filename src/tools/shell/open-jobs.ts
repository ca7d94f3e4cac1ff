import type { ToolState } from "../state.ts";
import type { Jobs } from "./jobs.ts";

/** Gives the background jobs. Their code is loaded with the first command, and not at every start. */
export async function openJobs(state: ToolState): Promise<Jobs> {
  if (state.jobs) return state.jobs;
  const { Jobs } = await import("./jobs.ts");
  state.jobs ??= new Jobs(state.emit);
  return state.jobs;
}
