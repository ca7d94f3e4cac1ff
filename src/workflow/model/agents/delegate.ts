import pLimit from "p-limit";
import { Failure, toFailure } from "../../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../../core/language.ts";
import type { Caller, ToolResult } from "../../../core/tool.ts";
import { listChanges } from "../../files/changes.ts";
import type { WorkflowContext } from "../../run/context.ts";
import { runFolder, runPath } from "../../run/paths.ts";
import type { Run } from "../../run/record.ts";
import { describeApproval, describeRequirement, describeRunFacts } from "../notes.ts";
import { type Delegation, ROLE_NAMES } from "./arguments.ts";
import { m } from "./messages.ts";
import { createRoleAgent, ROLES, type Role } from "./roles.ts";

interface Task {
  role: Role;
  task: string;
}

interface Report extends Task {
  output: string;
  failed?: boolean;
}

const MAX_TASKS = 8;
const AT_ONCE = 4;
const OUTPUT_CHARS = { usual: 12_000, most: 50_000 };

/** `kd_subagent`. */
export async function delegateToSubagents(
  context: WorkflowContext,
  call: Delegation,
  { signal, agent }: Caller,
): Promise<ToolResult> {
  if (agent) throw new Failure("not_allowed", m.noNesting);
  const run = await context.store.active();
  const tasks = listTasks(call);
  const limit = Math.min(Math.max(call.maxOutputChars ?? OUTPUT_CHARS.usual, 1), OUTPUT_CHARS.most);
  if (call.dryRun) {
    const packs = tasks.map((task) => ({
      ...task,
      output: `${createRoleAgent(task.role, context.project).instructions}\n\n${buildBriefing(context, run, task)}`,
    }));
    return { text: joinPhrases([m.dryRun, joinReports(packs)], "\n\n"), data: { dryRun: true, tasks: packs } };
  }
  if (tasks.some(({ role }) => role === "code") && run?.phase !== "execute") {
    throw new Failure("wrong_phase", m.codeInExecute);
  }

  async function perform(task: Task, earlier?: string): Promise<Report> {
    signal.throwIfAborted();
    try {
      const prompt = {
        text: buildBriefing(context, run, task, earlier),
        agent: createRoleAgent(task.role, context.project),
      };
      const output = await context.delegate(prompt, signal);
      return {
        ...task,
        output: output.length > limit ? `${output.slice(0, limit)}\n${m.cut(output.length - limit)}` : output,
      };
    } catch (error) {
      // One of several that fails must not cost the others' reports.
      if (signal.aborted || tasks.length === 1) throw error;
      return { ...task, output: localize(toFailure(error).text, context.project.language), failed: true };
    }
  }

  const reports = call.tasks?.length ? await performTogether(tasks, perform) : await performInTurn(tasks, perform);
  return { text: joinReports(reports), failed: reports.some(({ failed }) => failed), data: { tasks: reports } };
}

type Perform = (task: Task, earlier?: string) => Promise<Report>;

async function performTogether(tasks: Task[], perform: Perform): Promise<Report[]> {
  const limit = pLimit(AT_ONCE);
  const reports = tasks.map((task) => limit(() => perform(task)));
  // After a cancellation, every sub-agent must have ended before the error is passed on.
  await Promise.allSettled(reports);
  return Promise.all(reports);
}

/** Each sub-agent gets the report of the one before it, so the chain ends at the first that fails. */
async function performInTurn(tasks: Task[], perform: Perform): Promise<Report[]> {
  const reports: Report[] = [];
  for (const task of tasks) {
    const report = await perform(task, reports.at(-1)?.output);
    reports.push(report);
    if (report.failed) break;
  }
  return reports;
}

function listTasks({ role, task, tasks, chain }: Delegation): Task[] {
  const single = role || task ? [{ role: role ?? "", task: task ?? "" }] : undefined;
  const [list, ...others] = [single, tasks, chain].filter((given) => given?.length);
  if (!list || others.length) throw new Failure("invalid_call", m.oneForm);
  if (list.length > MAX_TASKS) throw new Failure("invalid_call", m.tooMany(MAX_TASKS));
  return list.map((item) => {
    const known = ROLE_NAMES.find((name) => name === item.role);
    if (!known || !item.task.trim()) throw new Failure("invalid_call", m.roleAndTask(ROLE_NAMES));
    if (list === tasks && ROLES[known].extraTools.length) throw new Failure("invalid_call", m.parallelReadsOnly);
    return { role: known, task: item.task };
  });
}

/** All that a sub-agent is told. None of the conversation is in it. */
function buildBriefing(context: WorkflowContext, run: Run | undefined, { task }: Task, earlier?: string): string {
  const last = run?.verifications.at(-1);
  const changed = run ? listChanges(context.project, run).map(({ path }) => path) : [];
  const about = run && [
    describeRequirement(run),
    `Phase: ${run.phase}. The run's documents and evidence are in ${runFolder(context.project, run.id)}`,
    describeRunFacts(context, run),
    describeApproval(run),
    changed.length > 0 && `Changed so far: ${changed.join(", ")}`,
    last &&
      `Last verification: \`${last.command}\` exited ${last.exitCode}${last.by === "user" ? ", on the user's word" : ""}; see ${runPath(context.project, run.id, `evidence/${last.file}`)}`,
  ];
  return [...(about ?? []), earlier && `The previous sub-agent reported:\n${earlier}`, `Your task: ${task}`]
    .filter(Boolean)
    .join("\n\n");
}

const joinReports = (reports: Report[]): Phrase =>
  joinPhrases(
    reports.map(({ role, output }, at) => joinPhrases([reports.length > 1 && `## ${at + 1}. ${role}`, output])),
    "\n\n",
  );
