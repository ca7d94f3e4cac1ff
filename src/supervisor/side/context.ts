import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { SupervisorFinding } from "../finding.ts";
import type { Memory } from "../memory.ts";
import type { Recent } from "../recent.ts";

/** What the side model's work needs from the supervision of one conversation. */
export interface SideContext {
  project: Project;
  agent: string;
  memory: Memory;
  recent: Recent;
  listRecalledLessons(): Lesson[];
  /** `shown` is the conversation that the finding may quote. */
  report(finding: Omit<SupervisorFinding, "step">, shown?: string): Promise<SupervisorFinding>;
  notify(message: Phrase): void;
}
