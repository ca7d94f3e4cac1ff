import { joinPhrases, type Phrase, say } from "../../core/language.ts";

const countFiles = (count: number) => (count === 1 ? "1 file" : `${count} files`);

export const m = {
  copying: say("正在保存项目文件的副本，供 /undo 使用…", "Copying the project's files, for /undo…"),
  projectTooLarge: say(
    "项目中未被忽略的文件超过 20 万个或 1 GB。请把生成的文件写进 .gitignore 后重启 kcode，或在更小的目录中启动它。",
    "The project has over 200,000 files or 1 GB that no rule ignores. List generated files in .gitignore and start kcode again, or start it in a smaller folder.",
  ),
  cannotRecord: (why: Phrase) =>
    joinPhrases(
      [
        say("无法保存副本，/undo 将无法撤销部分修改。", "No copies could be kept, so /undo will miss some changes."),
        why,
      ],
      " ",
    ),

  takesNoArguments: (command: string) => say(`${command} 不带参数。`, `${command} takes no arguments.`),
  nothingToUndo: say("本次对话中没有可撤销的修改。", "This conversation has no change to undo."),
  nothingToRedo: say(
    "没有可恢复的修改。/redo 只能用在 /undo 之后、新的修改之前。",
    "There is nothing to redo. /redo works after /undo, until a new turn changes a file.",
  ),
  undo: {
    restored: (path: string) => say(`已还原 ${path}`, `Put back ${path}`),
    deleted: (path: string) => say(`已删除新建的 ${path}`, `Deleted ${path}, which was new`),
  },
  redo: {
    restored: (path: string) => say(`已恢复对 ${path} 的修改`, `Changed ${path} again`),
    deleted: (path: string) => say(`已再次删除 ${path}`, `Deleted ${path} again`),
  },
  keptAsChanged: (path: string) => say(`保留 ${path}：它之后又被修改过`, `Kept ${path}: it has changed since`),
  leftAsItIs: (path: string, why: Phrase) =>
    joinPhrases([say(`未能还原 ${path}。`, `Could not restore ${path}.`), why], " "),
  moreFiles: (count: number) => say(`……另有 ${count} 个`, `… and ${count} more`),
  noFileToChange: say("没有需要改动的文件。", "No file needed changing."),
  nothingChanged: say(
    "上一轮运行过命令，但没有改动项目文件，因此没有还原任何内容。构建产物、数据库和项目之外的内容不在撤销范围内。",
    "The last turn ran commands but changed no file of the project, so nothing was put back. Build outputs, databases and anything outside the project are not covered.",
  ),
  unrecorded: say(
    "这一轮有调用的修改没有记录下来（它被中断了，或当时无法保存副本），这部分没有撤销。",
    "What one of that turn's calls changed is not on record, since it was cut off or no copies could be kept. That part was not undone.",
  ),
  undoAgain: say("再次 /undo 可撤销更早的一轮。", "/undo again takes back the turn before."),
  tryAgain: (command: string) =>
    say(`解决后再次运行 ${command} 即可完成。`, `Then ${command} again finishes the rest.`),

  filesChanged: (count: number) => say(`修改了 ${count} 个文件`, `changed ${countFiles(count)}`),
  noChanges: (path: string) =>
    path
      ? say(`本次对话没有修改 ${path}。`, `This conversation has not changed ${path}.`)
      : say("本次对话没有修改任何文件。", "This conversation has changed no file."),
  total: (files: number, added: number, removed: number) =>
    say(`${files} 个文件，+${added} -${removed}`, `${countFiles(files)}, +${added} -${removed}`),
  notShown: (count: number) =>
    say(
      `另有 ${count} 个文件未显示，可用 /diff 路径 查看。`,
      `Not shown: ${countFiles(count)} more. /diff PATH shows a part.`,
    ),
  tooManyLines: (added: number, removed: number) =>
    say(`+${added} -${removed}，行数太多，不在这里显示`, `+${added} -${removed}, too many lines to show here`),
  unrecordedInDiff: say(
    "仍在运行或未能记录的命令所做的修改不在其中。",
    "This leaves out the changes of any command that is still running or was not recorded.",
  ),
};
