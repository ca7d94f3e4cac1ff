import { join } from "node:path";
import type { ProjectFolders } from "../core/project-folders.ts";
import { maskData } from "../core/redact.ts";
import { openDatabase, toDatabaseFailure } from "../store/database.ts";
import type { SupervisorFinding } from "./finding.ts";

const MIGRATIONS = [
  `CREATE TABLE findings (
     id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, conversation TEXT NOT NULL, agent TEXT NOT NULL,
     project TEXT NOT NULL, kind TEXT NOT NULL, signature TEXT, finding TEXT NOT NULL
   );
   CREATE INDEX by_conversation ON findings (conversation, id);
   CREATE INDEX by_signature ON findings (signature) WHERE signature IS NOT NULL;`,
];

export const MOST_FINDINGS = 5000;
export const MOST_FINDINGS_PER_CONVERSATION = 300;

export interface ConversationKey {
  /** Unique among all agents' conversations. */
  conversation: string;
  /** `kcode`, `kimi`, `claude`… */
  agent: string;
}

export interface RecordedFinding extends SupervisorFinding, ConversationKey {
  id: number;
  /** ISO 8601. */
  at: string;
  /** The project's real path. */
  project: string;
}

export interface ConversationSummary extends ConversationKey {
  project: string;
  updatedAt: string;
  findings: number;
  /** When it last looped, if it has. */
  loopedAt: string | null;
}

type Row = Omit<RecordedFinding, keyof SupervisorFinding> & { finding: string };

export type Journal = ReturnType<typeof openJournal>;

/** The findings of all conversations, for the panel. Several processes may use it at once. Import this file lazily. */
export function openJournal({ home, dir, redactor }: ProjectFolders) {
  const path = join(home, "findings.db");
  const database = openDatabase(path, MIGRATIONS);
  // A finding is not worth a pause in the user's work, or a wait for the disk.
  database.exec("PRAGMA busy_timeout = 1000; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");

  function select(where: string, ...values: unknown[]): RecordedFinding[] {
    const query = database.prepare(`SELECT id, at, conversation, agent, project, finding FROM findings ${where}`);
    return (query.all(values) as Row[]).map(({ finding, ...row }) => ({ ...JSON.parse(finding), ...row }));
  }

  /** One loop is one finding: it replaces its earlier counts and the failures that it is made of, and keeps their advice. */
  function absorbEarlier(conversation: string, loop: SupervisorFinding): SupervisorFinding {
    const where = `WHERE conversation = ? AND (
      (kind = 'loop' AND finding ->> 'loop' = ?) OR (kind = 'failure' AND signature = ?))`;
    const values = [conversation, loop.loop ?? null, loop.signature ?? null];
    const advice = loop.advice ?? select(where, ...values).find(({ kind }) => kind === "loop")?.advice;
    database.prepare(`DELETE FROM findings ${where}`).run(values);
    return { ...loop, advice };
  }

  const insert = database.transaction(({ conversation, agent }: ConversationKey, finding: SupervisorFinding) => {
    const stored = finding.kind === "loop" ? absorbEarlier(conversation, finding) : finding;

    const { lastInsertRowid } = database
      .prepare(
        "INSERT INTO findings (at, conversation, agent, project, kind, signature, finding) VALUES (?, ?, ?, ?, ?, ?, ?)",
      )
      .run([
        new Date().toISOString(),
        conversation,
        agent,
        dir,
        finding.kind,
        finding.signature ?? null,
        JSON.stringify(stored),
      ]);

    database.prepare("DELETE FROM findings WHERE id <= ?").run([Number(lastInsertRowid) - MOST_FINDINGS]);
    database
      .prepare(
        `DELETE FROM findings WHERE id IN (
           SELECT id FROM findings WHERE conversation = ?
           ORDER BY kind IN ('failure', 'doubt'), id DESC LIMIT -1 OFFSET ${MOST_FINDINGS_PER_CONVERSATION})`,
      )
      .run([conversation]);
  });

  return {
    /** Past the limits the oldest go, and within a conversation the quiet ones first. */
    record(key: ConversationKey, finding: SupervisorFinding): void {
      try {
        insert.immediate(key, maskData(redactor, finding));
      } catch (error) {
        throw toDatabaseFailure(error, path);
      }
    },
    /** The most recently active first. */
    conversations: (limit: number) =>
      database
        .prepare(
          `SELECT conversation, agent, project, at AS updatedAt, findings, loopedAt FROM findings JOIN (
             SELECT max(id) AS id, count(*) AS findings, max(iif(kind IN ('loop', 'intervention'), at, NULL)) AS loopedAt
             FROM findings GROUP BY conversation ORDER BY 1 DESC LIMIT ?
           ) USING (id) ORDER BY id DESC`,
        )
        .all([limit]) as ConversationSummary[],
    /** Newest first. */
    findings: (conversation: string) => select("WHERE conversation = ? ORDER BY id DESC", conversation),
    /** What the side model said about this error in this project's other conversations. Newest first. */
    earlier: (signature: string, conversation: string) =>
      select(
        "WHERE signature = ? AND project = ? AND conversation != ? AND kind IN ('risk', 'intervention') ORDER BY id DESC LIMIT 5",
        signature,
        dir,
        conversation,
      ),
    /** `lastId` grows with every finding that any process records, so a live view can poll it. */
    totals: () =>
      database
        .prepare("SELECT coalesce(max(id), 0) AS lastId, count(DISTINCT conversation) AS conversations FROM findings")
        .get() as { lastId: number; conversations: number },
    close: () => void database.close(),
  };
}
