import { alignColumn } from "../../core/columns.ts";
import type { SlashCommand, Turn } from "../../core/feature.ts";
import { composeText, joinPhrases, localize, type Phrase, say } from "../../core/language.ts";
import { addUsage, NO_USAGE, type Usage } from "../../core/usage.ts";
import type { Execution } from "../execution.ts";
import { describeEffect, describeExecutionFacts, describeTokenUsage } from "../messages.ts";
import type { ProjectSession } from "../session.ts";
import type { ConversationStatus } from "../status.ts";
import { showContext } from "./context.ts";
import type { ConversationControls } from "./controls.ts";
import { m } from "./messages.ts";

/** Commands that only look, and so answer at once while an execution runs. */
export function createInfoCommands({ session, status, listCommands }: ConversationControls): SlashCommand[] {
  return [
    defineInfoCommand(
      "help",
      say("列出内置命令和项目命令", "List the built-in and the project's commands"),
      async (turn) => showHelp(await listCommands(), session(), turn),
    ),
    defineInfoCommand(
      "tools",
      say("工具、读写声明和授权方式", "Tools, their effects and how they are authorised"),
      (turn) => showTools(session(), turn),
    ),
    defineInfoCommand("status", say("当前阶段、耗时、调用次数和队列", "Activity, time, calls and the queue"), (turn) =>
      showStatus(status(), session(), turn),
    ),
    defineInfoCommand("context", say("上下文的组成和剩余空间", "What fills the context, and what is left"), (turn) =>
      showContext(session(), turn),
    ),
    defineInfoCommand("usage", say("已用的 token 和费用", "Tokens and cost so far"), (turn) =>
      showUsage(session(), turn),
    ),
    defineInfoCommand("details", say("上一次执行的元数据", "Metadata of the last finished execution"), (turn) =>
      showDetails(session(), turn),
    ),
  ];
}

function defineInfoCommand(
  name: string,
  description: Phrase,
  show: (turn: Turn) => void | Promise<void>,
): SlashCommand {
  return { name, description, whileBusy: () => "now", run: async (_, turn) => show(turn) };
}

function showStatus(status: ConversationStatus, { running }: ProjectSession, turn: Turn): void {
  // When nothing else runs, this command is itself the running input, which the user does not mean.
  const shown = running?.hasStartedWork ? status : { ...status, busy: false, elapsedMs: 0 };
  turn.report(m.status(shown), shown);
}

function showDetails({ lastExecution: last }: ProjectSession, turn: Turn): void {
  if (!last) {
    turn.report(m.noExecution);
    return;
  }
  const ending = joinPhrases([m.endings[last.status], last.reason], ": ");
  turn.report(joinPhrases([ending, describeExecutionFacts(last), m.ledger(last.ledger)]), last);
}

/** Every built-in command fits. A project's longer one stands out of line, and does not widen the rest. */
const MAX_COLUMN = 36;

function showHelp(commands: SlashCommand[], { project }: ProjectSession, turn: Turn) {
  const usage = ({ name, hint }: SlashCommand) => (hint ? `/${name} ${hint}` : `/${name}`);
  const column = alignColumn(commands.map(usage), MAX_COLUMN);
  const rows = commands.map((command, index) => composeText((t) => `${column[index]}  ${t(command.description)}`));
  const listed = commands.map(({ name, hint, description }) => ({
    name,
    hint,
    description: localize(description, project.language),
  }));
  turn.report(joinPhrases([...rows, "", m.keys]), { commands: listed });
}

async function showTools({ registry, allowed, ask }: ProjectSession, turn: Turn) {
  const offered = new Set((await registry.listTools("model")).map(({ name }) => name));
  const tools = (await registry.listTools("anyone")).map(({ name, effect }) => ({
    name,
    effect,
    offered: offered.has(name),
  }));

  function describeGroup(title: Phrase, isOffered: boolean): Phrase | undefined {
    const members = tools.filter((tool) => tool.offered === isOffered);
    const rows = members.map((tool) => joinPhrases([`  ${tool.name.padEnd(20)}`, describeEffect(tool)], " "));
    return rows.length > 0 ? joinPhrases([title, ...rows]) : undefined;
  }

  const rows = [describeGroup(m.offered, true), describeGroup(m.notOffered, false)];
  const authorisation = { allowed: [...allowed], asks: ask !== undefined };
  turn.report(joinPhrases([...rows, "", m.authorisation(authorisation)]), { tools, ...authorisation });
}

function showUsage({ settledUsage, running, project, registry }: ProjectSession, turn: Turn) {
  const { maxTokens } = project.settings.limits ?? {};
  const others = registry.features.flatMap((feature) => feature.usage?.() ?? []);
  const message = joinPhrases([
    m.settled(describeTokenUsage(settledUsage)),
    running?.hasStartedWork && m.unsettled(describeTokenUsage(withCallsInFlight(running))),
    maxTokens !== undefined && m.tokenLimit(maxTokens),
    ...others.map((other) => other.message),
  ]);
  turn.report(message, {
    ...settledUsage,
    cost: settledUsage.pricedCalls ? settledUsage.cost : null,
    maxTokens,
    running: running?.usage ?? NO_USAGE,
    ...Object.fromEntries(others.map(({ name, data }) => [name, data])),
  });
}

/** A request that is still under way has used something, and nobody knows how much. */
function withCallsInFlight({ calls, usage }: Execution): Usage {
  const open = calls - usage.calls;
  return addUsage(usage, { ...NO_USAGE, calls: open, unknownCalls: open });
}
