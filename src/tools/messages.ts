import { composeText, joinPhrases, say } from "../core/language.ts";
import { MASK } from "../core/redact.ts";
import type { Mismatch } from "./files/transfer-edit.ts";

const refusal = (zh: string, en: string) => say(`未写入任何内容。${zh}`, `Nothing was written. ${en}`);

const MISMATCHES = {
  indentation: say("缩进", "indentation"),
  spaces: say("空格", "spaces"),
  quotes: say("引号", "quotes"),
};

interface MixedFile {
  path: string;
  encoding: string;
  utf8Line: number;
  legacyLine: number;
}

const mixes = ({ path, encoding, utf8Line, legacyLine }: MixedFile) =>
  say(
    `${path} 混用了两种编码：第 ${utf8Line} 行有 UTF-8，第 ${legacyLine} 行有 ${encoding}。`,
    `${path} mixes encodings: line ${utf8Line} has UTF-8, and line ${legacyLine} has ${encoding}.`,
  );

export const m = {
  unsavedNote: say(
    "[这是编辑器中尚未保存的内容。命令和搜索看到的是磁盘上的文件。]",
    "[This is the editor's unsaved text. Commands and searches see the file on disk.]",
  ),
  askToSave: (path: string) =>
    say(
      `${path} 在编辑器中有未保存的修改。请先保存，kcode 再修改它。`,
      `${path} has unsaved changes in the editor. Save it before kcode changes it.`,
    ),
  goOnFromDisk: say("继续，以磁盘上的文件为准", "Go on with the file on disk"),
  leaveFile: say("不要修改这个文件", "Leave the file alone"),
  notSaved: (path: string) =>
    say(
      `${path} 在编辑器中有未保存的修改，因此没有改动它。需要用户先保存。`,
      `${path} has unsaved changes in the editor, so it was not changed. The user must save it first.`,
    ),
  outside: (path: string) =>
    refusal(`${path} 在项目之外，请改用项目内的路径。`, `${path} leads out of the project. Use a path inside it.`),
  protected: (path: string) =>
    refusal(`${path} 受保护，请让用户自己修改。`, `${path} is protected. Ask the user to change it themselves.`),
  notRead: (path: string) =>
    refusal(
      `${path} 还没有读过，请先读取它。`,
      `${path} has not been opened with read; grep and bash do not count. Read it, then change it.`,
    ),
  readInSameReply: (path: string) =>
    refusal(
      `${path} 是在同一次答复中读取的，写这处修改时还没有看到它。请对照读到的内容，再次发送修改。`,
      `${path} was read in this same reply, so the change was written without seeing it. Check it against that text, and send it again.`,
    ),
  staleRead: (path: string) =>
    refusal(`${path} 在读取后已变化，请重新读取。`, `${path} changed after it was read. Read it again.`),
  deletedSinceRead: (path: string) =>
    refusal(
      `${path} 在读取后已被删除。如果仍然需要它，请再次 write。`,
      `${path} was deleted after it was read. If it is still wanted, write it again.`,
    ),
  readOnly: (path: string) =>
    refusal(
      `${path} 是只读文件，请让用户签出或解除只读。`,
      `${path} is read-only. Ask the user to check it out or unlock it.`,
    ),
  lossy: (path: string, encoding: string) =>
    refusal(
      `${path} 含有不符合 ${encoding} 的字节，保存会改变它们。请让用户先转换编码。`,
      `${path} has bytes that are not valid ${encoding}, and saving would change them. Ask the user to convert it first.`,
    ),
  notText: (path: string) =>
    refusal(
      `新内容含有 NUL 或不完整的字符，${path} 无法保存。请改用转义写法。`,
      `The new text has a NUL or half a character, which ${path} cannot hold. Write it as an escape.`,
    ),
  namesAFolder: (path: string) => refusal(`${path} 是目录，请指定文件。`, `${path} names a folder. Name a file.`),
  nothingToEdit: (path: string) =>
    refusal(
      `${path} 不存在。请检查路径，或用 write 创建。`,
      `${path} does not exist. Check the path, or create it with write.`,
    ),
  editNeedsPlace: (edit: number) =>
    refusal(
      `第 ${edit} 处修改需要非空的 oldText，或 from 和 to，二选一。`,
      `Edit ${edit} needs either an oldText that is not empty, or from and to.`,
    ),
  editsOverlap: (first: number, second: number) =>
    refusal(
      `第 ${first} 和第 ${second} 处修改重叠，请合并为一处。`,
      `Edits ${first} and ${second} overlap. Make them one.`,
    ),
  textNotFound: (edit: number, nearest?: { line: number; text: string }, alike?: readonly [number, number]) =>
    joinPhrases([
      refusal(`文件中没有第 ${edit} 处修改的 oldText。`, `The oldText of edit ${edit} is not in the file.`),
      alike &&
        say(
          `不计空白和引号，它与不止一处相符（第 ${alike[0]} 和 ${alike[1]} 行）。请原样复制，或加上前后文。`,
          `Spaces and quotes aside, it fits more than one place (lines ${alike[0]} and ${alike[1]}). Copy it exactly, or add the text around it.`,
        ),
      nearest
        ? say(`最接近的文本从第 ${nearest.line} 行开始：`, `The nearest text, from line ${nearest.line}:`)
        : say("没有相近的文本，请重新读取文件。", "Nothing is near it. Read the file again."),
      nearest?.text,
    ]),
  textAmbiguous: (edit: number, first: number, second: number) =>
    refusal(
      `第 ${edit} 处修改的 oldText 出现不止一次（第 ${first} 和 ${second} 行）。请加上前后文，或设置 replaceAll。`,
      `The oldText of edit ${edit} occurs more than once (lines ${first} and ${second}). Add the text around it, or set replaceAll.`,
    ),
  nearMiss: (edit: number, line: number, mismatches: readonly Mismatch[]) =>
    composeText((t) => {
      const what = mismatches.map((mismatch) => t(MISMATCHES[mismatch])).join(t(say("、", " and ")));
      return t(
        say(
          `[第 ${edit} 处修改与第 ${line} 行只有${what}不同，已改在那里，并沿用文件原有的写法。]`,
          `[Edit ${edit} differed from line ${line} only in ${what}. It was made there, keeping the file's own.]`,
        ),
      );
    }),
  tooManyMatches: (edit: number, most: number) =>
    refusal(
      `第 ${edit} 处修改的 oldText 出现超过 ${most} 次。请加上前后文，或用脚本替换。`,
      `The oldText of edit ${edit} occurs more than ${most} times. Add the text around it, or replace it with a script.`,
    ),
  replacedAll: (edit: number, count: number) =>
    say(`[第 ${edit} 处修改替换了 ${count} 处。]`, `[Edit ${edit} replaced ${count} occurrence(s).]`),
  nearestPaths: (paths: readonly string[]) => say(`相近的有：${paths.join("、")}`, `Nearest: ${paths.join(", ")}`),
  unseenLines: (path: string, first: number, last: number) =>
    refusal(
      `${path} 的第 ${first}-${last} 行没有完整显示过，这次写入会丢掉其中的内容。请改用 edit，或先用 offset=${first} 读取。`,
      `Lines ${first}-${last} of ${path} were never shown in full, and this would drop some of them. Use edit, or read them first with offset=${first}.`,
    ),
  omittedCode: (comment: string) =>
    refusal(
      `“${comment}”像是代表被省略的代码，保存会删掉那些代码。请写出完整代码，或用 edit 只修改需要的部分。如果确实如此，请用一次 edit 删除代码，再用另一次添加这一行。`,
      `"${comment}" seems to stand for code that was left out, and saving would delete that code. Write the code in full, or use edit for just the part that changes. If both are meant, delete the code in one edit and add the line in another.`,
    ),
  unencodable: (path: string, encoding: string, character: string) =>
    refusal(
      `${path} 的编码是 ${encoding}，无法保存“${character}”。请改用转义写法，或让用户先转换编码。`,
      `${path} is in ${encoding}, which has no "${character}". Write it as an escape, or ask the user to convert the file first.`,
    ),
  mixedNote: (file: MixedFile) => joinPhrases(["[", mixes(file), "]"], ""),
  mixedRefusal: (file: MixedFile) =>
    joinPhrases(
      [refusal("", ""), mixes(file), say("请让用户先统一编码。", " Ask the user to convert it to one first.")],
      "",
    ),
  documentIsReadOnly: (path: string) =>
    refusal(
      `${path} 是文档，只能读取。请把内容写到文本文件，或让用户自己修改。`,
      `${path} is a document, which can only be read. Write a text file, or ask the user to change it.`,
    ),
  noTextInDocument: say("[文档中没有文字。]", "[The document has no text.]"),
  picturesLeftOut: (count: number) =>
    say(`[文档中的 ${count} 张图片没有读取。]`, `[${count} picture(s) in the document were left out.]`),
  notAnAnchor: (text: string) =>
    refusal(
      `${text} 不是锚点。请使用 kd_anchor_read 给出的 line#hash。`,
      `${text} is no anchor. Use a line#hash from kd_anchor_read.`,
    ),
  staleAnchor: (anchor: string) =>
    refusal(
      `锚点 ${anchor} 不属于文件的当前内容，请重新 kd_anchor_read。`,
      `The anchor ${anchor} is not from the file as it is now. Call kd_anchor_read again.`,
    ),
  anchorsReversed: (edit: number) =>
    refusal(`第 ${edit} 处修改的 to 在 from 之前，请对调。`, `In edit ${edit}, to comes before from. Swap them.`),
  maskCut: refusal(
    "这处修改从遮蔽标记中间开始或结束。请包含整个遮蔽标记，或只修改它周围的文本。",
    "This edit starts or ends inside a mask. Take in the whole mask, or edit the text around it.",
  ),
  maskUnknown: (mask: string) =>
    refusal(
      `${mask} 不代表这个文件中的任何值。请重新读取文件，照抄带编号的遮蔽标记；其他文件中的值请让用户自己填写。`,
      `${mask} stands for no value of this file. Read the file again and copy its masks with their numbers. A value from another file is for the user to fill in.`,
    ),
  wouldDestroy: (lines: string) =>
    refusal(
      `这处修改会丢失被隐藏的值，只有用户才能删除它们。请原样保留这些遮蔽标记：
${lines}`,
      `This change would destroy hidden values, which only the user may give up. Keep these masks as they are:
${lines}`,
    ),
  dropSecrets: (path: string, count: number) =>
    say(
      `这处修改会从 ${path} 中删除 ${count} 个模型没见过的值。要删除吗？`,
      `This change removes from ${path} values that the model never saw (${count}). Remove them?`,
    ),
  keepSecrets: say("保留", "Keep them"),
  dropThem: say("删除", "Remove them"),
  cutLine: refusal(
    "新内容含有被 read 截断的行，保存会丢失其余部分。请用 edit 只修改需要的部分。",
    "The new text has a line as read cut it short, and saving would lose the rest. Use edit for just the part that changes.",
  ),
  wouldExpose: refusal(
    "这处修改会暴露一个被隐藏的值。请让用户自己修改该行。",
    "This change would reveal a hidden value. Ask the user to change that line.",
  ),
  unchanged: (path: string) => say(`${path} 已经是这个内容。`, `${path} already has this content.`),
  written: (path: string, added: number, removed: number) =>
    say(`已写入 ${path}（+${added} -${removed}）。`, `Wrote ${path} (+${added} -${removed}).`),

  emptyFile: say("[空文件]", "[The file is empty.]"),
  pastTheEnd: (path: string, total: number) =>
    say(`${path} 只有 ${total} 行，请减小 offset。`, `${path} has only ${total} lines. Use a smaller offset.`),
  goOn: (first: number, last: number, total: number) =>
    say(
      `[第 ${first}-${last} 行，共 ${total} 行。用 offset=${last + 1} 继续。]`,
      `[Lines ${first}-${last} of ${total}. Go on with offset=${last + 1}.]`,
    ),
  linesCut: say(
    "[过长的行已截断。read 加 limit=1 可以看到更多。]",
    "[Long lines were cut. read with limit=1 shows more of one.]",
  ),
  linesRead: (shown: number, total: number) =>
    shown === total
      ? say(`${total} 行`, total === 1 ? "1 line" : `${total} lines`)
      : say(`${total} 行中的 ${shown} 行`, `${shown} of ${total} lines`),
  image: (type: string, kilobytes: number) => say(`${type} 图片，${kilobytes} KB`, `${type} image, ${kilobytes} KB`),
  notAnImage: (path: string) =>
    say(
      `${path} 不是 PNG、JPEG、GIF 或 WebP 图片，请检查文件。`,
      `${path} is not a PNG, JPEG, GIF or WebP image. Check the file.`,
    ),

  notACommand: say("命令为空或含有 NUL，请给出一条命令。", "The command is empty or holds a NUL. Give a command."),
  maskInCommand: say(
    `未运行。${MASK} 代表一个被隐藏的值，命令会把它原样写入或发送。请用 edit 或 write 修改文件，它们会还原该值。`,
    `Nothing ran. ${MASK} stands for a hidden value, and the command would write or send the mask itself. Change files with edit or write, which put the value back.`,
  ),
  exited: (code: number | null) =>
    code === null ? say("被信号终止", "Ended by a signal") : say(`退出码 ${code}`, `Exit code ${code}`),
  timedOut: (seconds: number) =>
    say(
      `${seconds} 秒后超时，已终止。可以调大 timeout。`,
      `Timed out after ${seconds} s and was ended. A larger timeout gives it longer.`,
    ),
  cancelled: say("已取消", "Cancelled"),
  write_result_unknown: say(
    "它可能只做了一部分，重试前请先核实。",
    "It may have done part of its work. Check before you repeat it.",
  ),
  cleanup_incomplete: say("它启动的进程可能仍在运行。", "A process that it started may still be running."),
};
