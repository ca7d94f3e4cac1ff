import { Failure, toFailure } from "../../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../../core/language.ts";
import type { Caller, ToolResult } from "../../../core/tool.ts";
import { listChanges } from "../../files/changes.ts";
import type { WorkflowContext } from "../../run/context.ts";
import { runFolder, runPath } from "../../run/paths.ts";
import type { Run } from "../../run/record.ts";
import { describeApproval, describeRequirement, describeRunFacts } from "../notes.ts";
import { type Delegation, ROLE_NAMES } from "../tools.ts";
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
  if (tasks.some(({ role }) => role === "code") && run?.phase !== "execute")
    throw new Failure("wrong_phase", m.codeInExecute);

  async function perform(task: Task, earlier?: string): Promise<Report> {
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

  const reports: Report[] = [];
  const width = call.tasks?.length ? AT_ONCE : 1;
  for (let at = 0; at < tasks.length; at += width) {
    const earlier = width === 1 ? reports.at(-1) : undefined;
    if (earlier?.failed) break;
    for (const outcome of await Promise.allSettled(
      tasks.slice(at, at + width).map((task) => perform(task, earlier?.output)),
    )) {
      if (outcome.status === "rejected") throw outcome.reason;
      reports.push(outcome.value);
    }
  }
  return { text: joinReports(reports), failed: reports.some(({ failed }) => failed), data: { tasks: reports } };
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
