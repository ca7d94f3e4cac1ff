import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { Failure, toFailure } from "../core/failure.ts";
import { composeText, joinPhrases, say } from "../core/language.ts";
import { type HookCheck, listChecks, removeChecks, saveCheck } from "../supervisor/hooks/checks.ts";
import type { HookDialect } from "../supervisor/hooks/dialects/dialect.ts";
import { DIALECTS } from "../supervisor/hooks/dialects/index.ts";
import { HOOK_ACTIONS, setUpHooks } from "../supervisor/hooks/install.ts";
import { m } from "../supervisor/hooks/messages.ts";
import { stopHookServers } from "../supervisor/hooks/server/address.ts";
import { JSON_OPTION } from "./options.ts";
import { defineSubcommand } from "./subcommand.ts";

const AGENTS = Object.keys(DIALECTS).join(", ");

const OPTIONS = {
  prove: {
    value: "COMMAND",
    help: say(
      "代理在这个项目中改动代码并停下时，用这条检查来证明改动；留空则取消",
      "Prove the agent's changes in this project with this check when it stops; empty turns that off",
    ),
  },
  allow: {
    value: "shell",
    help: say(
      "让这条检查在沙箱外，以你的权限运行代理写的代码",
      "Let that check run the agent's code outside the sandbox, with your rights",
    ),
  },
  ...JSON_OPTION,
} as const;

export default defineSubcommand({
  usage: `install|uninstall|status [${Object.keys(DIALECTS).join("|")}…] [--prove COMMAND [--allow shell]] [--json]`,
  options: OPTIONS,
  async run(call) {
    const [word = "status", ...names] = call.words;
    const named = Object.entries(DIALECTS).filter(([name]) => names.includes(name));
    const action = HOOK_ACTIONS.find((known) => known === word);
    if (!action || named.length !== new Set(names).size) throw new Failure("invalid_call", m.usage(AGENTS));

    const { prove, allow } = call.options;
    if (prove !== undefined && action !== "install") throw new Failure("invalid_call", m.proveNeedsInstall);
    const allowsShell = allow !== undefined;
    if (allowsShell && (allow !== "shell" || !prove?.trim())) throw new Failure("invalid_call", m.allowNeedsProve);

    const { env, home, dir } = await call.places();
    const chosen = names.length > 0 ? named : listDefaultAgents(action, env);
    if (chosen.length === 0) throw new Failure("invalid_call", m.noAgent(AGENTS));

    const hooks = [];
    let code = 0;
    for (const [agent, dialect] of chosen) {
      try {
        const { message, ...state } = await setUpHooks(action, agent, dialect, env);
        if (prove !== undefined) await saveCheck(home, { agent, dir, command: prove.trim(), allowsShell });
        if (action === "uninstall") await removeChecks(home, agent);

        const checks = (await listChecks(home, agent)).map(({ agent: _, ...check }) => check);
        hooks.push({ agent, ...state, checks });
        const report = joinPhrases([message, ...checks.flatMap(describeCheck)], "\n  ");
        if (!call.options.json) call.print(composeText((t) => `${agent}: ${t(report)}`));
      } catch (error) {
        call.print(
          composeText((t) => `${agent}: ${t(toFailure(error).text)}`),
          "error",
        );
        code = 1;
      }
    }

    if (action === "uninstall") stopHookServers(home);
    if (prove?.trim() && !allowsShell) {
      const { findSandboxObstacle } = await import("../workspace/sandbox/index.ts");
      const obstacle = await findSandboxObstacle(await call.project());
      if (obstacle) call.print(m.noSandbox(obstacle), "error");
    }
    if (call.options.json) call.printJson({ hooks });
    return code;
  },
});

/** With no name given, hooks are installed only for the agents whose settings folder exists. */
function listDefaultAgents(action: string, env: NodeJS.ProcessEnv): [string, HookDialect][] {
  const all = Object.entries(DIALECTS);
  if (action !== "install") return all;
  return all.filter(([, dialect]) => existsSync(dirname(dialect.locateSettings(env))));
}

const describeCheck = ({ dir, command, allowsShell }: Omit<HookCheck, "agent">) => [
  m.proves(dir, command),
  allowsShell && m.allowedOutside,
];
