// The deliveries of the panel's own project. Those of other projects are left out, since their secrets are not known here and could not be masked.
import { stat } from "node:fs/promises";
import type { Token } from "marked";
import { Failure, ifMissing, toFailure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { readRecord } from "../../core/records.ts";
import { describeVerdict } from "../../proof/describe.ts";
import type { Proof, ProofVerdict } from "../../proof/proof.ts";
import { openRunStore } from "../../workflow/run/context.ts";
import { readRunDocument } from "../../workflow/run/documents.ts";
import { runPath } from "../../workflow/run/paths.ts";
import type { Delivery } from "../../workflow/run/record.ts";
import { runTitle } from "../../workflow/run/run.ts";
import type { RunStore } from "../../workflow/run/store.ts";
import { DELIVERY_FILES, DELIVERY_SUMMARY } from "../../workflow/run/summary.ts";
import { closeSnapshots, openSnapshots } from "../../workspace/snapshots/open.ts";
import { m } from "../messages.ts";
import { type DiffRow, readDiffRows } from "./diff.ts";
import { watchStatus } from "./status.ts";

export interface RunSummary {
  id: string;
  title: string;
  finishedAt: number;
  /** A run that was delivered before kcode made experiments has no verdict. */
  verdict?: ProofVerdict;
  unnoticed: number;
  /** Why it cannot be read. */
  problem?: Phrase;
}

export interface RunsView {
  project: string;
  runs: RunSummary[];
}

export interface FileView {
  path: string;
  added?: number;
  removed?: number;
  rows: DiffRow[];
}

export interface RunView extends RunSummary {
  headline?: Phrase;
  unprovedBecause?: string;
  objection?: string;
  files: FileView[];
  /** The report's Markdown, parsed. The page builds it from text nodes. */
  report: Token[];
}

const MAX_SHOWN_BYTES = 2 * 1024 * 1024;

export function openRuns(project: Project, warn: (problem: Phrase) => void) {
  let opened: Promise<RunStore> | undefined;
  /** The summaries read so far, by id. `written` is the file's time, and undefined for a run that is not delivered. */
  const known = new Map<string, { written?: number; summary?: RunSummary }>();

  function openStore(): Promise<RunStore> {
    opened ??= openRunStore({ project, emit: (event) => event.type === "notice" && warn(event.message) }, false);
    return opened;
  }

  async function readSummary(id: string): Promise<RunSummary | undefined> {
    const read = () => readRecord(runPath(project, id, DELIVERY_FILES.summary), DELIVERY_SUMMARY);
    try {
      // A run of an earlier release gets its summary when it is first opened.
      let stored = await read();
      if (!stored) {
        const store = await openStore();
        await store.read(id);
        stored = await read();
      }
      return stored && { id, title: stored.title, finishedAt: stored.finishedAt, ...summariseProof(stored.proof) };
    } catch (error) {
      return { id, title: id, finishedAt: 0, unnoticed: 0, problem: toFailure(error, "storage_failed").text };
    }
  }

  async function findSummary(id: string): Promise<RunSummary | undefined> {
    const written = (await stat(runPath(project, id, DELIVERY_FILES.summary)).catch(ifMissing))?.mtimeMs;
    if (!known.has(id) || known.get(id)?.written !== written)
      known.set(id, { written, summary: await readSummary(id) });
    return known.get(id)?.summary;
  }

  async function listSummaries(): Promise<RunSummary[]> {
    const store = await openStore();
    const ids = await store.ids();
    const summaries = await Promise.all(ids.map(findSummary));
    return summaries.flatMap((summary) => summary ?? []).sort((a, b) => b.finishedAt - a.finishedAt);
  }

  return {
    status: watchStatus(async () => {
      const runs = await listSummaries();
      return { count: runs.length, revision: sha256(JSON.stringify(runs)) };
    }),
    /** Newest first. */
    list: async (limit: number): Promise<RunsView> => ({
      project: project.dir,
      runs: (await listSummaries()).slice(0, limit),
    }),
    /** The verdict and the diff come from the run's sealed state, and not from the files beside it that anyone can edit. */
    async show(id: string): Promise<RunView> {
      const store = await openStore();
      const run = (await store.ids()).includes(id) ? await store.read(id) : undefined;
      if (run?.phase !== "done") throw new Failure("not_found", m.noSuchDelivery(id));
      const { delivery } = run;

      const { lexer } = await import("marked");
      project.redactor.readSecretsFiles();
      const mask = (text: string | undefined) => text && project.redactor.mask(text);
      return {
        id,
        title: project.redactor.mask(runTitle(run)),
        finishedAt: delivery?.at ?? run.log.at(-1)?.at ?? run.at,
        ...summariseProof(delivery?.proof),
        headline: delivery && describeVerdict(delivery.proof),
        unprovedBecause: mask(delivery?.unprovedBecause),
        objection: delivery?.review?.honest === false ? mask(delivery.review.reason) : undefined,
        files: await (delivery ? showFiles(project, delivery) : showStoredDiff(project, id)),
        report: lexer(project.redactor.mask(await readRunDocument(project, id, DELIVERY_FILES.report))),
      };
    },
    close: () => closeSnapshots(project),
  };
}

const summariseProof = (proof?: Proof | null) => ({ verdict: proof?.verdict, unnoticed: proof?.unnoticed.length ?? 0 });

/** Files with lines that the check does not notice come first. */
async function showFiles(project: Project, { files, proof }: Delivery): Promise<FileView[]> {
  const { showChange } = await import("../../workspace/snapshots/display.ts");
  const snapshots = await openSnapshots(project);
  const views = files.map((file) => {
    const { path, added, removed } = file;
    const rows = readDiffRows(showChange(project, snapshots, file, MAX_SHOWN_BYTES).diff);
    const unnoticed = proof.unnoticed.filter((each) => each.path === path);
    const faults = new Map(unnoticed.map(({ line, fault }) => [line, project.redactor.mask(fault, path)]));
    const untried = new Set(proof.untried.filter((each) => each.path === path).map(({ line }) => line));
    for (const row of rows) {
      if (row.newLine === undefined) continue;
      row.fault = faults.get(row.newLine);
      row.untried = untried.has(row.newLine) || undefined;
    }
    return { path, added, removed, rows };
  });
  const hasFault = ({ rows }: FileView) => Number(rows.some(({ fault }) => fault !== undefined));
  return views.sort((a, b) => hasFault(b) - hasFault(a));
}

/** A delivery by 0.1.0 or 0.2.0 has no snapshots, only the text of its diff. */
async function showStoredDiff(project: Project, id: string): Promise<FileView[]> {
  const diff = project.redactor.mask(await readRunDocument(project, id, DELIVERY_FILES.patch));
  return diff ? [{ path: DELIVERY_FILES.patch, rows: readDiffRows(diff, { withNames: true }) }] : [];
}
