import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, ifMissing } from "../core/failure.ts";
import { composeText, localize, type Phrase, say } from "../core/language.ts";
import { expandHome, isInside } from "../core/paths.ts";
import { ADAPTERS } from "../supervisor/agents/index.ts";
import { type AgentSession, createSessionList } from "../supervisor/agents/sessions.ts";
import { createCollector, readCollectorSettings } from "../supervisor/collect/collector.ts";
import { m } from "../supervisor/collect/messages.ts";
import { m as supervisor } from "../supervisor/messages.ts";
import { JSON_OPTION } from "./options.ts";
import { CANCELLED, cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

const USAGE = "[--session-id ID] [--work-dir DIR] [--once] [--dry-run] [--json]";

export default defineSubcommand({
  usage: USAGE,
  options: {
    "session-id": { value: "ID", help: say("只收集这个会话", "Collect this session alone") },
    "work-dir": {
      value: "DIR",
      help: say(
        "收集这个目录下的所有会话，默认为本项目",
        "Collect every session in this folder; by default the project",
      ),
    },
    once: { help: say("立即分析新内容，然后退出", "Analyse what is new now, and exit") },
    "dry-run": { help: say("只显示经验，不保存", "Show the lessons and store nothing") },
    ...JSON_OPTION,
  },
  async run({ options, words, places, project: open, print, printJson }) {
    if (words.length) throw new Failure("invalid_call", `kcode collect ${USAGE}`);
    const { "session-id": id, "work-dir": workDir, once } = options;
    const { dir: here, env } = await places();
    const chosen = resolve(expandHome(workDir ?? here));
    const dir = (await realpath(chosen).catch(ifMissing)) ?? chosen;
    // A session that is named may be in any folder, unless a folder is named too.
    const list = createCombinedList(env, id, id && !workDir ? undefined : dir);

    let sessions = await list();
    if (id && !sessions.length) throw new Failure("not_found", m.noSession(id));
    const folder = (id && sessions[0]?.cwd) || dir;
    // A folder that is gone may still have sessions. With none, opening it reports the mistyped path.
    const project = await open(existsSync(folder) || !sessions.length ? folder : ".");

    if (project.settings.supervisor?.writeLessons === false && !options["dry-run"])
      throw new Failure("invalid_call", supervisor.writingIsOff);
    const warn = (problem: Phrase) => print(problem, "error");
    for (const notice of project.notices) warn(notice);
    if (!project.settings.supervisor?.model) throw new Failure("model_and_credential_required", supervisor.noSideModel);
    if (!once) warn(m.waiting(id ?? dir));
    else if (!sessions.length) warn(m.noSessions(dir));

    const collector = createCollector(project, options["dry-run"] ?? false, warn);
    const signal = cancelledBySignals();
    let failed = false;
    while (!signal.aborted) {
      for (const session of once ? sessions : sessions.filter(collector.isDue)) {
        const { result, message, lesson } = await collector.collect(session, signal);
        if (signal.aborted) break;
        if (!once && (result === "unchanged" || result === "busy")) continue;
        failed ||= result === "failed";
        const agent = session.adapter.name;
        const line = composeText((t) => `${agent} ${session.id}: ${t(message)}`);
        if (options.json)
          printJson({ agent, session: session.id, result, message: localize(message, project.language), lesson });
        else print(line, result === "failed" ? "error" : undefined);
      }
      if (once) break;
      await Promise.allSettled([sleep(readCollectorSettings(project).pollSeconds * 1000, undefined, { signal })]);
      sessions = await list();
    }
    if (!once) return 0;
    return signal.aborted ? CANCELLED : Number(failed);
  },
});

/** Lists all agents' sessions, the longest unchanged first. Kimi's ids may be given without their `session_`. */
function createCombinedList(env: NodeJS.ProcessEnv, id: string | undefined, folder: string | undefined) {
  function isWanted(session: Pick<AgentSession, "id" | "cwd">): boolean {
    const hasId = !id || session.id === id || session.id === `session_${id}`;
    return hasId && (!folder || isInside(folder, session.cwd));
  }

  const lists = ADAPTERS.map((adapter) => createSessionList(adapter, env));
  return async () => {
    const sessions = await Promise.all(lists.map((list) => list(isWanted)));
    return sessions.flat().sort((a, b) => a.changedAt - b.changedAt);
  };
}
