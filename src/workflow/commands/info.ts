import { composeText, joinPhrases, localize } from "../../core/language.ts";
import { inspect } from "../gates/inspect.ts";
import { describeDetails, statusData, statusText } from "../gates/status/status.ts";
import { currentRun } from "../run/current.ts";
import { writeDocument } from "../run/documents.ts";
import { clock } from "../run/listing.ts";
import { m as stored } from "../run/messages.ts";
import { runPath } from "../run/places.ts";
import { allProfiles } from "../run/products.ts";
import type { Handler } from "./dispatch.ts";
import { m } from "./messages.ts";
import { SUBCOMMANDS } from "./table.ts";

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

export const status: Handler = async (context, flag, turn) => {
  const run = await context.store.current();
  if (!run) return turn.report(stored.noRun, { ...NO_STATUS, next: localize(stored.noRun, context.project.language) });
  const inspection = await inspect(context, run, turn.signal);
  turn.report(
    statusText(context, inspection, flag ? describeDetails(context, inspection) : undefined),
    statusData(context, inspection),
  );
};

const USUAL_ENTRIES = 20;

export const log: Handler = async (context, count, turn) => {
  const entries = (await currentRun(context)).log.slice(-(Number(count) || USUAL_ENTRIES));
  turn.report(joinPhrases(entries.map(({ at, by, text }) => joinPhrases([clock(at), by.padEnd(5), text], "  "))), {
    entries: entries.map(({ at, by, text }) => ({
      at: new Date(at).toISOString(),
      by,
      text: localize(text, context.project.language),
    })),
  });
};

export const handoff: Handler = async (context, remark, turn) => {
  const inspection = await inspect(context, await currentRun(context), turn.signal);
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
      joinPhrases(["```text", statusText(context, inspection, describeDetails(context, inspection)), "```"]),
      m.handoff.resume(run.id),
    ],
    "\n\n",
  );
  const text = context.project.redactor.mask(localize(page, context.project.language));
  await writeDocument(context.project, run.id, "handoff.md", `${text}\n`);
  const path = runPath(context.project, run.id, "handoff.md");
  turn.report(joinPhrases([text, m.handoff.saved(path)], "\n\n"), { ...statusData(context, inspection), path });
};

const USAGE_WIDTH = 28;

export const help: Handler = async ({ products }, _, turn) => {
  const listed = Object.entries(SUBCOMMANDS).map(([name, { hint, about }]) => {
    const usage = `/kd ${name} ${hint}`.trim();
    const lead = usage.length < USAGE_WIDTH ? usage.padEnd(USAGE_WIDTH) : `${usage}\n  ${" ".repeat(USAGE_WIDTH)}`;
    return composeText((t) => `  ${lead}${t(about)}`);
  });
  turn.report(joinPhrases([m.help(allProfiles(products).map(({ id }) => id)), ...listed]), {
    subcommands: Object.keys(SUBCOMMANDS),
  });
};
