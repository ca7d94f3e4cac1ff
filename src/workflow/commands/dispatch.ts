import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { findNearest } from "../../core/nearest.ts";
import { numberedAnswers } from "../facts/wording.ts";
import type { WorkflowContext } from "../run/context.ts";
import { NO_RUN } from "../run/current.ts";
import { isOpen, openQuestions } from "../run/run.ts";
import { accept } from "./accept.ts";
import { answer, recordAnswers } from "./answer.ts";
import { choose, setMode, setPhase, setProduct, setRisk } from "./configure.ts";
import { diff } from "./diff.ts";
import { doc } from "./doc.ts";
import { done } from "./done.ts";
import { check, goal, next, resume } from "./flow.ts";
import { handoff, help, log, status } from "./info.ts";
import { cancel, pause, reopen } from "./leave.ts";
import { m } from "./messages.ts";
import { parseOptions } from "./options.ts";
import { list, use } from "./runs.ts";
import { start } from "./start.ts";
import { SUBCOMMANDS, type SubcommandName, subcommandIn } from "./table.ts";
import { verify } from "./verify.ts";

export type Handler = (context: WorkflowContext, rest: string, turn: Turn) => Promise<void>;

const HANDLERS: Record<SubcommandName, Handler> = {
  new: (context, rest, turn) => start(context, parseOptions(context, rest), turn),
  product: setProduct,
  mode: setMode,
  phase: setPhase,
  risk: setRisk,
  next,
  status,
  answer,
  check,
  diff,
  done,
  goal,
  verify,
  doc,
  accept,
  pause,
  cancel,
  reopen,
  list,
  use,
  log,
  handoff,
  help,
};

/** `/kd` and whatever follows it. */
export async function kd(context: WorkflowContext, args: string, turn: Turn): Promise<void> {
  if (!args) return resume(context, turn);
  const subcommand = subcommandIn(args);
  if (subcommand?.fits)
    return withHint(HANDLERS[subcommand.name](context, subcommand.rest, turn), args, subcommand.rest);
  if (subcommand && (await isMistake(context, subcommand.name, subcommand.rest))) {
    throw new Failure("invalid_call", m.usage(subcommand.name, subcommand.hint, isSentence(subcommand.rest) && args));
  }
  const options = parseOptions(context, args);
  if (!options.text) return choose(context, options, turn);
  if (options.text === args) {
    const run = await context.store.current();
    const [only, ...others] = run && isOpen(run) ? openQuestions(run) : [];
    const numbered = only ? numberedAnswers(args) : [];
    if (numbered.length) return recordAnswers(context, numbered, turn);
    const [meant] = /^[a-z]{4,}$/.test(args) ? findNearest(args, Object.keys(SUBCOMMANDS)) : [];
    if (only && others.length === 0) return recordAnswers(context, [{ id: only.id, answer: args }], turn);
    if (meant) throw new Failure("invalid_call", m.didYouMean(args, meant));
  }
  return start(context, options, turn);
}

const isSentence = (text: string) => !text.startsWith("--") && /\S\s+\S|\p{Script=Han}{3}/u.test(text);

/** "list all users faster" is a requirement. "risk lwo one line changed", during a run, is a slip. */
async function isMistake(context: WorkflowContext, name: SubcommandName, rest: string): Promise<boolean> {
  if (!isSentence(rest)) return true;
  const run = ["answer", "verify", "risk"].includes(name) && (await context.store.current());
  return Boolean(run && isOpen(run));
}

/** "next page button is dead" fails as a subcommand where there is no run, and the user's words must not be lost. */
async function withHint(work: Promise<void>, args: string, rest: string): Promise<void> {
  await work.catch((error) => {
    const noRun = error instanceof Failure && error.cause === NO_RUN.cause && isSentence(rest);
    throw noRun ? new Failure(error.reason, m.orRequirement(error.text, args)) : error;
  });
}
