import { composeText, joinPhrases, type Phrase, say } from "../../core/language.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { LessonStore } from "../../lessons/store.ts";

export const m = {
  nameAnAction: (known: string) => say(`请指定下列操作之一：${known}。`, `Name one of these actions: ${known}.`),
  usage: (usage: string) => say(`用法：kcode lessons ${usage}`, `Call it as: kcode lessons ${usage}`),
  badLimit: (limit: string) =>
    say(`--limit 应为正整数，而不是 ${limit}。`, `--limit takes a whole number above 0, not ${limit}.`),
  empty: say(
    "经验库是空的。可以用 kcode lessons add 添加。",
    "There are no lessons yet. kcode lessons add stores one.",
  ),
  history: ({ project, origin, author, createdAt, confidence }: Lesson) =>
    say(
      `  项目：${project}\n  来源：${[origin, author, createdAt].filter(Boolean).join(" · ")}\n  置信度：${confidence}`,
      `  Project: ${project}\n  Origin: ${[origin, author, createdAt].filter(Boolean).join(" · ")}\n  Confidence: ${confidence}`,
    ),
  removed: ({ id }: Lesson) => say(`已删除经验 ${id}。`, `Removed lesson ${id}.`),
  confirmed: (lesson: Lesson, store: LessonStore) => {
    const { id, project } = lesson;
    if (store.isInProject(lesson)) {
      return say(`已确认经验 ${id}，它可以被自动召回了。`, `Confirmed lesson ${id}. It may now be recalled unasked.`);
    }
    return say(
      `已确认经验 ${id}，但它只会在 ${project} 中召回。kcode lessons move ${id} 把它移到本项目，share 让所有项目使用。`,
      `Confirmed lesson ${id}, but it is recalled only in ${project}. kcode lessons move ${id} brings it here, and share opens it to all.`,
    );
  },
  unconfirmed: ({ id }: Lesson) => say(`已撤销对经验 ${id} 的确认。`, `Lesson ${id} is no longer confirmed.`),
  moved: ({ id }: Lesson) => say(`经验 ${id} 现在属于本项目。`, `Lesson ${id} is now this project's.`),
  shared: ({ id }: Lesson) => say(`经验 ${id} 现在可用于所有项目。`, `Lesson ${id} is now open to every project.`),
  unshared: ({ id }: Lesson) =>
    say(`经验 ${id} 现在只用于它自己的项目。`, `Lesson ${id} is now for its own project only.`),
  imported: (added: number, duplicates: number) =>
    say(
      `已导入 ${added} 条，跳过 ${duplicates} 条重复的。`,
      `Imported: ${added}. Skipped as near-duplicates: ${duplicates}.`,
    ),
  exported: (count: number, path: string) => say(`已导出 ${count} 条到 ${path}。`, `Exported to ${path}: ${count}.`),
  toConfirm: say(
    "它们可以搜索；kcode lessons confirm ID 之后才会自动召回。",
    "They can be searched, and are recalled unasked only after kcode lessons confirm ID.",
  ),
  elsewhere: say(
    "有些属于其他项目；kcode lessons move ID 可移到本项目，share ID 可让所有项目使用。",
    "Some belong to other projects; kcode lessons move ID brings one here, and share ID opens it to all.",
  ),
  nothingImported: say(
    "没有导入任何内容。请修正这些行后重试。",
    "Nothing was imported. Correct these lines and try again.",
  ),
  noAddUrl: say(
    "没有可发送的地址。请先设置 lessons.addUrl。",
    "There is nowhere to send lessons. Set lessons.addUrl first.",
  ),
  synced: (sent: number, waiting: number) =>
    say(`已发送 ${sent} 条，还有 ${waiting} 条待发送。`, `Sent: ${sent}. Still waiting: ${waiting}.`),
};

export const listLessons = (lessons: readonly Lesson[], store: LessonStore): Phrase =>
  lessons.length ? joinPhrases(lessons.map((lesson) => formatHeading(lesson, store))) : m.empty;

export function describeLesson(lesson: Lesson, store: LessonStore): Phrase {
  const field = (zh: string, en: string, value: string) =>
    value !== "" && composeText((t) => `  ${t(say(`${zh}：`, `${en}: `))}${value.replaceAll("\n", "\n    ")}`);
  return joinPhrases([
    formatHeading(lesson, store),
    field("问题", "Problem", lesson.problem),
    field("错误做法", "Did not work", lesson.wrong),
    field("正确做法", "Fix", lesson.fix),
    field("标签", "Tags", lesson.tags.join(", ")),
  ]);
}

function formatHeading(lesson: Lesson, store: LessonStore): Phrase {
  const marks = [
    lesson.shared && say("[共享]", "[shared]"),
    !store.isInProject(lesson) && `[${lesson.project}]`,
    !store.isTrusted(lesson) && say("[未确认]", "[unconfirmed]"),
  ];
  return joinPhrases([lesson.id, lesson.kind.padEnd(8), lesson.title, ...marks], "  ");
}
