// `/kd list` and `/kd use`.

import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import { MAX_REQUIREMENT_CHARACTERS } from "../requirement/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import { readRunDocument } from "../run/documents.ts";
import { m as stored } from "../run/messages.ts";
import { listRunsInProject, moveDocuments } from "../run/migration/project.ts";
import type { Run } from "../run/record.ts";
import { mergeDistinct, runTitle, withLogEntry } from "../run/run.ts";
import { showStatus } from "./flow.ts";
import { m } from "./messages.ts";
import { prepareRun } from "./start.ts";
import type { KdHandler } from "./table.ts";

export const handleList: KdHandler = async (context, _, turn) => {
  const current = await context.store.currentId();
  const runs = await Promise.all(
    (await listRunIds(context)).map(async (id) => ({
      id,
      current: id === current,
      ...(await summariseRun(context, id)),
    })),
  );

  runs.sort((a, b) => b.at - a.at);
  const rows = runs.map(
    ({ id, current, phase, title }) => `${current ? "●" : " "} ${id}  ${phase.padEnd(9)}  ${title}`,
  );
  turn.report(rows.length ? joinPhrases(rows) : stored.noRun, { runs });
};

/** Any part of an id will do, where it names only one run. */
export const handleUse: KdHandler = async (context, wanted, turn) => {
  const ids = await listRunIds(context);
  const [id, ...others] = ids.includes(wanted) ? [wanted] : ids.filter((known) => known.includes(wanted));
  if (!id || others.length) throw new Failure("not_found", m.noSuchRun(wanted));
  if ((await listRunsInProject(context.project)).includes(id)) await moveDocuments(context.project, id);

  const known = await context.store.read(id);
  if (!known) {
    await context.store.choose(await createRunFromDocuments(context, id, turn.signal));
    return showStatus(context, turn, m.documentsOnly);
  }

  await context.store.choose(id);
  if (known.state === "cancelled") {
    await context.store.update((run) => withLogEntry({ ...run, state: "active" }, "user", `/kd use ${id}`));
  }
  await showStatus(context, turn);
};

/** A run of which only the documents are here opens at the start: unapproved, with no facts or evidence. */
async function createRunFromDocuments(context: WorkflowContext, id: string, signal: AbortSignal): Promise<Run> {
  const requirement = await readRunDocument(context.project, id, "requirement.md");
  const text = requirement.trim().slice(0, MAX_REQUIREMENT_CHARACTERS) || id;
  return (await prepareRun(context, id, { text }, {}, signal)).run;
}

/** An earlier release may have left a run's documents in the project, whose state stayed behind when that was moved. */
async function listRunIds({ project, store }: WorkflowContext): Promise<string[]> {
  return mergeDistinct(await store.ids(), await listRunsInProject(project));
}

async function summariseRun({ project, store }: WorkflowContext, id: string) {
  try {
    const run = await store.read(id);
    if (run) {
      return {
        at: run.at,
        phase: run.state === "active" ? run.phase : run.state,
        title: runTitle(run),
        verdict: run.delivery?.proof.verdict,
      };
    }
    return {
      at: 0,
      phase: "unopened",
      title: runTitle({ requirement: await readRunDocument(project, id, "requirement.md") }),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { at: 0, phase: "damaged", title: "" };
  }
}
