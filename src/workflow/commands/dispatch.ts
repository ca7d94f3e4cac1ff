import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { findNearest } from "../../core/nearest.ts";
import { parseNumberedAnswers } from "../facts/wording.ts";
import type { WorkflowContext } from "../run/context.ts";
import { NO_RUN } from "../run/current.ts";
import { isUnfinished, listOpenQuestions } from "../run/run.ts";
import { handleAccept } from "./accept.ts";
import { handleAnswer, recordAnswers } from "./answer.ts";
import { configureRun, handleMode, handlePhase, handleProduct, handleRisk } from "./configure.ts";
import { handleDiff } from "./diff.ts";
import { handleDoc } from "./doc.ts";
import { handleDone } from "./done.ts";
import { handleCheck, handleGoal, handleNext, resumeRun } from "./flow.ts";
import { handleHandoff, handleHelp, handleLog, handleStatus } from "./info.ts";
import { handleCancel, handlePause, handleReopen } from "./leave.ts";
import { m } from "./messages.ts";
import { parseStartOptions } from "./options.ts";
import { handleList, handleUse } from "./runs.ts";
import { startRun } from "./start.ts";
import { KD_SUBCOMMANDS, parseSubcommand, type SubcommandName } from "./table.ts";
import { handleVerify } from "./verify.ts";

export type KdHandler = (context: WorkflowContext, rest: string, turn: Turn) => Promise<void>;

const HANDLERS: Record<SubcommandName, KdHandler> = {
  new: (context, rest, turn) => startRun(context, parseStartOptions(context, rest), turn),
  product: handleProduct,
  mode: handleMode,
  phase: handlePhase,
  risk: handleRisk,
  next: handleNext,
  status: handleStatus,
  answer: handleAnswer,
  check: handleCheck,
  diff: handleDiff,
  done: handleDone,
  goal: handleGoal,
  verify: handleVerify,
  doc: handleDoc,
  accept: handleAccept,
  pause: handlePause,
  cancel: handleCancel,
  reopen: handleReopen,
  list: handleList,
  use: handleUse,
  log: handleLog,
  handoff: handleHandoff,
  help: handleHelp,
};

/** `/kd` and whatever follows it. */
export async function handleKd(context: WorkflowContext, args: string, turn: Turn): Promise<void> {
  if (!args) return resumeRun(context, turn);
  const subcommand = parseSubcommand(args);
  if (subcommand?.fits)
    return withHint(HANDLERS[subcommand.name](context, subcommand.rest, turn), args, subcommand.rest);
  if (subcommand && (await isMistypedSubcommand(context, subcommand.name, subcommand.rest))) {
    throw new Failure("invalid_call", m.usage(subcommand.name, subcommand.hint, isSentence(subcommand.rest) && args));
  }
  const options = parseStartOptions(context, args);
  if (!options.text) return configureRun(context, options, turn);
  if (options.text === args) {
    const run = await context.store.current();
    const [only, ...others] = run && isUnfinished(run) ? listOpenQuestions(run) : [];
    const numbered = only ? parseNumberedAnswers(args) : [];
    if (numbered.length) return recordAnswers(context, numbered, turn);
    const [meant] = /^[a-z]{4,}$/.test(args) ? findNearest(args, Object.keys(KD_SUBCOMMANDS)) : [];
    if (only && others.length === 0) return recordAnswers(context, [{ id: only.id, answer: args }], turn);
    if (meant) throw new Failure("invalid_call", m.didYouMean(args, meant));
  }
  return startRun(context, options, turn);
}

const isSentence = (text: string) => !text.startsWith("--") && /\S\s+\S|\p{Script=Han}{3}/u.test(text);

/** "list all users faster" is a requirement. "risk lwo one line changed", during a run, is a slip. */
async function isMistypedSubcommand(context: WorkflowContext, name: SubcommandName, rest: string): Promise<boolean> {
  if (!isSentence(rest)) return true;
  const run = ["answer", "verify", "risk"].includes(name) && (await context.store.current());
  return Boolean(run && isUnfinished(run));
}

/** "next page button is dead" fails as a subcommand where there is no run, and the user's words must not be lost. */
async function withHint(work: Promise<void>, args: string, rest: string): Promise<void> {
  await work.catch((error) => {
    const noRun = error instanceof Failure && error.cause === NO_RUN.cause && isSentence(rest);
    throw noRun ? new Failure(error.reason, m.orRequirement(error.text, args)) : error;
  });
}
