import { toFailure } from "../core/failure.ts";
import { localize, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { SupervisorFinding } from "./finding.ts";
import type { ConversationKey, Journal, RecordedFinding } from "./journal.ts";
import { m } from "./messages.ts";

export type FindingRecorder = ReturnType<typeof createRecorder>;

/**
 * One conversation's way to the journal, which is opened at its first finding. A broken journal gives one notice.
 * What another process has recorded since `takesOverFrom` will be found here again, and is not recorded twice.
 */
export function createRecorder(
  project: Project,
  key: ConversationKey,
  notice: (message: Phrase) => void,
  takesOverFrom?: Date,
) {
  let expected: SupervisorFinding[] | undefined;
  let journal: Promise<Journal> | undefined;
  let warned = false;

  async function use<T>(work: (opened: Journal) => T): Promise<T | undefined> {
    journal ??= import("./journal.ts").then(({ openJournal }) => openJournal(project));
    try {
      return work(await journal);
    } catch (error) {
      if (!warned) notice(m.notRecorded(toFailure(error, "storage_failed").text));
      warned = true;
      return undefined;
    }
  }

  function record(opened: Journal, finding: SupervisorFinding) {
    expected ??= takesOverFrom
      ? opened.findings(key.conversation).filter(({ at }) => new Date(at) >= takesOverFrom)
      : [];
    const index = expected.findIndex(({ message }) => localize(message, "en") === localize(finding.message, "en"));
    // A loop replaces its earlier record, so it cannot be there twice.
    if (index < 0 || finding.kind === "loop") opened.record(key, finding);
    else expected.splice(index, 1);
  }

  return {
    record: (finding: SupervisorFinding) => use((opened) => record(opened, finding)),
    earlier: async (signature: string): Promise<RecordedFinding[]> =>
      (await use((opened) => opened.earlier(signature, key.conversation))) ?? [],
    recorded: async (): Promise<RecordedFinding[]> => (await use((opened) => opened.findings(key.conversation))) ?? [],
    close: async () => void (journal && (await use((opened) => opened.close()))),
  };
}
