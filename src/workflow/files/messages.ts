import { say } from "../../core/language.ts";
import { listBriefly } from "../run/format.ts";

export const m = {
  unapprovedLog: (paths: string[]) =>
    say(`未经批准的改动：${listBriefly(paths)}`, `changed without approval: ${listBriefly(paths)}`),
  forged: (files: string[]) =>
    say(
      `evidence/ 中有不是 kcode 写入的内容（${listBriefly(files)}），这些内容不算数。kcode 按自己记录的证据继续。`,
      `kcode did not write what it found in evidence/ (${listBriefly(files)}), so that counts for nothing. It goes on from its own record.`,
    ),
  evidenceStored: (file: string) => say(`已记入 evidence/${file}。`, `Recorded in evidence/${file}.`),
  evidenceLog: (tool: string, file: string) => `${tool} → evidence/${file}`,
  stopBackgroundFirst: say(
    "模型启动的程序还在后台运行，这期间保存的文件都不算数。请先停止它（/jobs）。",
    "A program that the model started still runs in the background, and no file saved meanwhile counts. Stop it first (/jobs).",
  ),
  modelsOwnInput: (path: string, buildTool: string) =>
    say(
      `没有记为证据：${path} 是模型或它运行的命令写的。请用户换上真实系统的文件；若它是构建产物，由用户删除后自己输入 ${buildTool}。取不到时：/kd accept --no-evidence <原因>`,
      `Not recorded as evidence: the model wrote ${path}, or a command that it ran did. The user can put the real system's file in its place or, where a build makes it, delete it and type ${buildTool}. Where it cannot be had: /kd accept --no-evidence <reason>`,
    ),
};
