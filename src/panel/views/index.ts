import type { Language, Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ConversationSummary } from "../../supervisor/journal.ts";
import { createLessonMemory } from "../../supervisor/memory.ts";
import { openFindings } from "./findings.ts";
import { openLessonViews } from "./lessons.ts";
import { openRuns } from "./runs.ts";
import type { StoreStatus } from "./status.ts";

/** What the page asks for every second. The findings' `count` is of the conversations other than the current one. */
export interface Overview {
  language: Language;
  findings: StoreStatus & { current?: ConversationSummary };
  lessons: StoreStatus;
  runs: StoreStatus;
}

export type PanelViews = ReturnType<typeof openViews>;

/** What the page shows, from three stores. */
export function openViews(project: Project, warn: (problem: Phrase) => void) {
  const memory = createLessonMemory(project, warn);
  const findings = openFindings(project, memory);
  const lessons = openLessonViews(project, memory);
  const runs = openRuns(project, warn);
  return {
    findings,
    lessons,
    runs,
    async overview(): Promise<Overview> {
      const [findingsStatus, lessonsStatus, runsStatus] = await Promise.all([
        findings.status(),
        lessons.status(),
        runs.status(),
      ]);
      return { language: project.language, findings: findingsStatus, lessons: lessonsStatus, runs: runsStatus };
    },
    async close() {
      findings.close();
      await Promise.all([memory.close(), runs.close()]);
    },
  };
}
