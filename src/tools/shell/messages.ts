import { type BilingualText, composeText, say } from "../../core/language.ts";
import { shorten } from "../../core/shorten.ts";

/** What the messages tell of a background job. */
interface JobSummary {
  id: number;
  log: { command: string };
  state: "running" | "exited" | "timeout" | "stopped";
  exitCode: number | undefined;
  elapsedMs: number;
}

const TITLE_LENGTH = 100;

function jobState({ state, exitCode }: JobSummary): BilingualText {
  if (state === "running") return say("运行中", "still running");
  if (state === "stopped") return say("已停止", "stopped");
  if (state === "timeout") return say("已超时", "timed out");
  if (exitCode === undefined) return say("已结束", "ended");
  return say(`已结束，退出码 ${exitCode}`, `ended with exit code ${exitCode}`);
}

function jobTitle({ log }: JobSummary): string {
  const line = log.command.trim().replace(/\s+/g, " ");
  return shorten(line, TITLE_LENGTH);
}

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

export const m = {
  noOutput: say("[没有输出]", "[No output.]"),
  noNewOutput: say("[没有新的输出]", "[No new output.]"),
  blocked: say("部分操作被沙箱阻止", "the sandbox blocked part of it"),
  whoMadeControls: (paths: string[]) =>
    say(
      `沙箱中的后台任务运行期间出现了 ${paths.join("、")}。后台任务不能创建设置或指令文件。是你创建的吗？`,
      `${paths.join(", ")} appeared while a job ran in the sandbox, and a job may not create settings or instructions. Did you make this?`,
    ),
  keepControls: say("是，保留", "Yes, keep it"),
  withdrawControls: say("不是，移出项目", "No, move it out of the project"),
  useOutside: say(
    "如果任务确实需要，请加上 outside: true 再次调用，这会询问用户。",
    "If the task needs that, call again with outside: true, which asks the user.",
  ),

  jobState,
  jobTitle,
  jobRow: (job: JobSummary) =>
    composeText((t) => `${job.id}. ${t(jobState(job))} · ${duration(job.elapsedMs)}  ${jobTitle(job)}`),
  jobStatus: (job: JobSummary) => say(`后台任务 ${job.id} ${jobState(job).zh}`, `Job ${job.id}: ${jobState(job).en}`),
  jobEnded: (job: JobSummary) =>
    say(
      `后台任务 ${job.id} ${jobState(job).zh}：${jobTitle(job)}（/jobs ${job.id} 查看输出）`,
      `Job ${job.id} ${jobState(job).en}: ${jobTitle(job)} (/jobs ${job.id} shows its output)`,
    ),
  jobStarted: (id: number) =>
    say(`正作为后台任务 ${id} 运行，可用 /jobs 查看或停止。`, `It runs in the background as job ${id}.`),
  leftRunning: (id: number) => say(`它留下的进程正作为后台任务 ${id} 运行`, `What it left running is job ${id}`),
  jobSurvived: (id: number) =>
    say(
      `后台任务 ${id} 的一部分进程无法结束，可能仍在运行。请手动找到并结束它。`,
      `Part of job ${id} could not be ended and may still be running. Find it and end it yourself.`,
    ),
  tooManyJobs: (limit: number) =>
    say(`已有 ${limit} 个后台任务在运行，请先停止一个。`, `${limit} jobs are running already. Stop one first.`),
  noSuchJob(id: number, known: number[]) {
    if (known.length === 0)
      return say(
        `没有后台任务 ${id}：后台任务会随 kcode 退出而结束，本次启动后还没有新的任务。`,
        `There is no job ${id}. Jobs end with kcode, and none has begun since it started.`,
      );
    return say(
      `没有后台任务 ${id}。现有：${known.join("、")}。`,
      `There is no job ${id}. There are: ${known.join(", ")}.`,
    );
  },
  noJobs: say("没有后台任务。", "There are no background jobs."),
  jobsHint: say("/jobs N 查看输出 · /jobs stop N 停止", "/jobs N shows the output · /jobs stop N stops one"),
  jobsUsage: say("用法：/jobs、/jobs N 或 /jobs stop N|all。", "Use /jobs, /jobs N or /jobs stop N|all."),

  outputUsage: say(
    "用法：/output 显示最近一条命令的输出，/output 2 显示再前一条。",
    "Use /output for the last command, or /output 2 for the one before it.",
  ),
  noSuchOutput(count: number) {
    if (count === 0) return say("还没有运行过命令。", "No command has run yet.");
    return say(`只保留了最近 ${count} 条命令的输出。`, `Only the output of the last ${count} is kept.`);
  },

  ownCommandUsage: say("请在 ! 后面写上命令，例如 !git status。", "Put a command after the !, as in !git status."),
  ownCommandNeedsAllow: say(
    "未运行。来自管道或脚本的 !命令 需要 --allow shell。若想把它作为文字发给模型，请在行首加一个空格。",
    "Nothing ran. From a pipe or a script, !command takes --allow shell. To send it to the model as text, start the line with a space.",
  ),
};
