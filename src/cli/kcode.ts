#!/usr/bin/env node
// The program's entry. Another agent's hooks have ways in of their own, so that they do not load the rest of kcode.
import type { AnswerHook } from "../supervisor/hooks/server/protocol.ts";

const program = import.meta.filename;
const args = process.argv.slice(2);

const useCodeCache = async () => (await import("./code-cache.ts")).cacheCompiledCode(import.meta.dirname);

const answerHere: AnswerHook = async (request, print) => {
  await useCodeCache();
  await (await import("./hook-call.ts")).answerHook(request, print);
};

async function start(): Promise<never> {
  const [subcommand, action, first = "", second = ""] = args;
  if (subcommand === "hooks" && action === "run") {
    await (await import("./hook-client.ts")).runHook(first, program, answerHere);
    return process.exit(0);
  }
  if (subcommand === "hooks" && action === "serve") {
    await (await import("./hook-server.ts")).runHookServer({ program, addressFile: first, serverName: second });
    return process.exit(0);
  }

  await useCodeCache();
  return (await import("./main.ts")).main(args);
}

void start();
