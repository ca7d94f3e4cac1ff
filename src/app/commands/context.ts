import { toFailure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { COMPACT_AT, estimateMessages, estimateText, estimateTools } from "../../runtime/estimate.ts";
import { SUMMARY_KEY } from "../../runtime/log/history.ts";
import { resolveWindow } from "../../runtime/model/endpoint.ts";
import type { ProjectSession } from "../session.ts";
import { listToolDeclarations } from "../work/ports.ts";
import { m } from "./messages.ts";

/** /context: what fills the context, estimated afresh. It works with no model set, on the default window. */
export async function showContext(session: ProjectSession, turn: Turn): Promise<void> {
  const { window, reserve, problem } = await findWindow(session);
  const { messages, unfinished: sinceSuccess } = session.log.history;
  const unfinishedMessages = new Set(sinceSuccess);
  const committed = messages.filter((message) => !unfinishedMessages.has(message));

  const instructions = estimateText(await session.getSystemPrompt());
  const tools = estimateTools(await listToolDeclarations(session));
  const summary = estimateMessages(committed.filter(({ note }) => note === SUMMARY_KEY));
  const history = estimateMessages(committed) - summary;
  const unfinished = estimateMessages(sinceSuccess);

  const room = window - reserve - instructions - tools;
  const used = summary + history + unfinished;
  const sizes = { instructions, tools, summary, history, unfinished, reserve, window, remaining: room - used };
  const compact = used > room * COMPACT_AT;

  const lastRequest = session.lastRequest?.estimate;
  const files = await session.registry.gather((feature) => feature.listInstructionFiles?.());
  const message = joinPhrases([
    m.context(sizes),
    files.length > 0 && m.instructionFiles(files),
    lastRequest !== undefined && m.lastRequest(lastRequest),
    m.compactAdvice(compact),
    problem,
  ]);
  turn.report(message, { ...sizes, compact, lastRequest, instructionFiles: files });
}

async function findWindow(session: ProjectSession): Promise<{ window: number; reserve: number; problem?: Phrase }> {
  try {
    return await session.openEndpoint();
  } catch (error) {
    return { ...resolveWindow(session.model.choice), problem: toFailure(error).text };
  }
}
