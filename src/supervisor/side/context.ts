import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { SupervisorFinding } from "../finding.ts";
import type { LessonMemory } from "../memory.ts";
import type { RecentEvents } from "../recent.ts";

/** What one process must tell the next about the side model, where each supervises a single step. */
export interface SideModelState {
  /** The tokens that count against the conversation's budget. */
  spent: number;
  /** It has kept the agent waiting, and is not waited for until then. */
  slowUntil: number;
}

/** What the side model's work needs from the supervision of one conversation. */
export interface SideContext {
  project: Project;
  agent: string;
  memory: LessonMemory;
  recent: RecentEvents;
  earlierState?: SideModelState;
  listRecalledLessons(): Lesson[];
  /** `shown` is the conversation that the finding may quote. */
  report(finding: Omit<SupervisorFinding, "step">, shown?: string): Promise<SupervisorFinding>;
  notify(message: Phrase): void;
}
