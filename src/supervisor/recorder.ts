import { toFailure } from "../core/failure.ts";
import { localize, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { ConversationKey, Journal, RecordedFinding } from "./journal.ts";
import { m } from "./messages.ts";

export type FindingRecorder = ReturnType<typeof createRecorder>;

/**
 * Writes one conversation's findings to the journal, which is opened at its first finding. A broken journal gives one notice.
 * What another process has recorded since `takesOverFrom` will be found here again, and is not recorded twice.
 */
export function createRecorder(
  project: Project,
  key: ConversationKey,
  notify: (message: Phrase) => void,
  takesOverFrom?: Date,
) {
  let recordedByOthers: SupervisorFinding[] | undefined;
  let journal: Promise<Journal> | undefined;
  let hasWarned = false;

  async function withJournal<T>(work: (opened: Journal) => T): Promise<T | undefined> {
    journal ??= import("./journal.ts").then(({ openJournal }) => openJournal(project));
    try {
      return work(await journal);
    } catch (error) {
      if (!hasWarned) notify(m.notRecorded(toFailure(error, "storage_failed").text));
      hasWarned = true;
      return undefined;
    }
  }

  function listRecordedByOthers(opened: Journal): SupervisorFinding[] {
    if (!takesOverFrom) return [];
    return opened.findings(key.conversation).filter(({ at }) => new Date(at) >= takesOverFrom);
  }

  function record(opened: Journal, finding: SupervisorFinding) {
    recordedByOthers ??= listRecordedByOthers(opened);
    const text = localize(finding.message, "en");
    const index = recordedByOthers.findIndex(({ message }) => localize(message, "en") === text);

    // A loop replaces its earlier record, so it cannot be there twice.
    if (index < 0 || finding.kind === "loop") opened.record(key, finding);
    else recordedByOthers.splice(index, 1);
  }

  return {
    record: (finding: SupervisorFinding) => withJournal((opened) => record(opened, finding)),
    earlier: async (signature: string): Promise<RecordedFinding[]> =>
      (await withJournal((opened) => opened.earlier(signature, key.conversation))) ?? [],
    recorded: async (): Promise<RecordedFinding[]> =>
      (await withJournal((opened) => opened.findings(key.conversation))) ?? [],
    async close() {
      if (journal) await withJournal((opened) => opened.close());
    },
  };
}
