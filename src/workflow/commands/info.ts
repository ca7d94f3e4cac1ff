// The subcommands that only show something: status, log, handoff and help.
import { composeText, joinPhrases, localize } from "../../core/language.ts";
import { inspectRun } from "../gates/inspect.ts";
import { buildStatusData, describeDetails, describeStatus } from "../gates/status/status.ts";
import { requireCurrentRun } from "../run/current.ts";
import { writeRunDocument } from "../run/documents.ts";
import { formatLocalTime } from "../run/format.ts";
import { m as stored } from "../run/messages.ts";
import { runPath } from "../run/paths.ts";
import { listProfiles } from "../run/products.ts";
import { m } from "./messages.ts";
import type { KdHandler } from "./table.ts";
import { KD_SUBCOMMANDS } from "./table.ts";

const NO_STATUS = {
  id: null,
  mode: null,
  product: null,
  phase: null,
  blockers: [],
  questions: [],
  facts: {},
  proof: null,
};

export const handleStatus: KdHandler = async (context, flag, turn) => {
  const run = await context.store.current();
  if (!run) return turn.report(stored.noRun, { ...NO_STATUS, next: localize(stored.noRun, context.project.language) });
  const inspection = await inspectRun(context, run, turn.signal);
  turn.report(
    describeStatus(context, inspection, flag ? describeDetails(context, inspection) : undefined),
    buildStatusData(context, inspection),
  );
};

const USUAL_ENTRIES = 20;

export const handleLog: KdHandler = async (context, count, turn) => {
  const entries = (await requireCurrentRun(context)).log.slice(-(Number(count) || USUAL_ENTRIES));
  turn.report(
    joinPhrases(entries.map(({ at, by, text }) => joinPhrases([formatLocalTime(at), by.padEnd(5), text], "  "))),
    {
      entries: entries.map(({ at, by, text }) => ({
        at: new Date(at).toISOString(),
        by,
        text: localize(text, context.project.language),
      })),
    },
  );
};

export const handleHandoff: KdHandler = async (context, remark, turn) => {
  const inspection = await inspectRun(context, await requireCurrentRun(context), turn.signal);
  const { run } = inspection;
  const answers = run.questions.flatMap(({ id, question, answer }) =>
    answer ? `- ${id} ${question} → ${answer}` : [],
  );
  const page = joinPhrases(
    [
      m.handoff.title(run.id),
      remark || undefined,
      m.handoff.requirement,
      run.requirement,
      answers.length > 0 && joinPhrases([m.handoff.answers, answers.join("\n")], "\n\n"),
      m.handoff.state,
      joinPhrases(["```text", describeStatus(context, inspection, describeDetails(context, inspection)), "```"]),
      m.handoff.resume(run.id),
    ],
    "\n\n",
  );

  const text = context.project.redactor.mask(localize(page, context.project.language));
  await writeRunDocument(context.project, run.id, "handoff.md", `${text}\n`);
  const path = runPath(context.project, run.id, "handoff.md");
  turn.report(joinPhrases([text, m.handoff.saved(path)], "\n\n"), { ...buildStatusData(context, inspection), path });
};

const USAGE_WIDTH = 28;

export const handleHelp: KdHandler = async ({ products }, _, turn) => {
  const listed = Object.entries(KD_SUBCOMMANDS).map(([name, { hint, about }]) => {
    const usage = `/kd ${name} ${hint}`.trim();
    const lead = usage.length < USAGE_WIDTH ? usage.padEnd(USAGE_WIDTH) : `${usage}\n  ${" ".repeat(USAGE_WIDTH)}`;
    return composeText((t) => `  ${lead}${t(about)}`);
  });
  turn.report(joinPhrases([m.help(listProfiles(products).map(({ id }) => id)), ...listed]), {
    subcommands: Object.keys(KD_SUBCOMMANDS),
  });
};
