// Answers one event of another agent, in the hook's own process or in the hook server.
import { toFailure } from "../core/failure.ts";
import { detectSystemLanguage, localize } from "../core/language.ts";
import { openProject } from "../core/project.ts";
import { createRedactor } from "../core/redact.ts";
import { DIALECTS } from "../supervisor/hooks/dialects/index.ts";
import { type HookCall, handleHook } from "../supervisor/hooks/handle.ts";
import type { AnswerHook } from "../supervisor/hooks/server/protocol.ts";
import { cancelledBySignals } from "./signals.ts";

export const answerHook: AnswerHook = async ({ agent, payload, folder, env }, print) => {
  const dialect = DIALECTS[agent];
  if (!dialect) return print({});

  const cleanUps: (() => Promise<unknown>)[] = [];
  const afterReply: HookCall["afterReply"] = (cleanUp) => cleanUps.unshift(async () => cleanUp());
  let redactor = createRedactor();
  try {
    const project = await openProject(folder, env);
    redactor = project.redactor;
    const reply = await handleHook({ project, agent, dialect, payload, listenForEnd: cancelledBySignals, afterReply });
    // Kimi is given its own tool's output back, which must not be masked on the way.
    print({ stdout: reply && JSON.stringify(reply) });
  } catch (error) {
    print({ stderr: redactor.mask(localize(toFailure(error).explain(env), detectSystemLanguage(env))) });
  }

  // The answer has gone, so a database that does not close cleanly is left for the next hook to report.
  for (const cleanUp of cleanUps) await Promise.allSettled([cleanUp()]);
};
