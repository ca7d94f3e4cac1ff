// `kcode hooks serve`, which only a hook starts.
import { type ServerIdentity, serveHooks } from "../supervisor/hooks/server/server.ts";
import { warmUp } from "../supervisor/hooks/server/warm-up.ts";
import { answerHook } from "./hook-call.ts";

export async function runHookServer(identity: ServerIdentity): Promise<void> {
  // Without the warm-up, only the first answer is slower.
  await Promise.allSettled([warmUp(answerHook)]);
  await serveHooks(identity, answerHook);
}
