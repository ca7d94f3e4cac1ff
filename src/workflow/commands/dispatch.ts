// Decides what the text after `/kd` is: a subcommand, an answer to a question, or a new requirement.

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
import type { KdHandler } from "./table.ts";
import { KD_SUBCOMMANDS, parseSubcommand, type SubcommandName } from "./table.ts";
import { handleVerify } from "./verify.ts";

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

export async function handleKd(context: WorkflowContext, args: string, turn: Turn): Promise<void> {
  if (!args) return resumeRun(context, turn);

  const subcommand = parseSubcommand(args);
  if (subcommand) {
    const { name, rest, fits, hint } = subcommand;
    if (fits) return withHint(HANDLERS[name](context, rest, turn), args, rest);
    if (await isMistypedSubcommand(context, name, rest)) {
      throw new Failure("invalid_call", m.usage(name, hint, isSentence(rest) && args));
    }
  }

  const options = parseStartOptions(context, args);
  if (!options.text) return configureRun(context, options, turn);
  const namesProductOrMode = options.text !== args;
  if (namesProductOrMode) return startRun(context, options, turn);

  const answers = await findAnswers(context, args);
  if (answers.length > 0) return recordAnswers(context, answers, turn);
  // A single word such as "statsu" is more likely a slip than a requirement.
  const [meant] = /^[a-z]{4,}$/.test(args) ? findNearest(args, Object.keys(KD_SUBCOMMANDS)) : [];
  if (meant) throw new Failure("invalid_call", m.didYouMean(args, meant));
  return startRun(context, options, turn);
}

/** While questions are open, the text answers those that it numbers. While only one is, any text answers that. */
async function findAnswers({ store }: WorkflowContext, text: string): Promise<{ id: string; answer: string }[]> {
  const run = await store.current();
  const [first, ...others] = run && isUnfinished(run) ? listOpenQuestions(run) : [];
  if (!first) return [];
  const numbered = parseNumberedAnswers(text);
  if (numbered.length > 0) return numbered;
  return others.length === 0 ? [{ id: first.id, answer: text }] : [];
}

/** Two words or three Chinese characters, and no flag. */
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
