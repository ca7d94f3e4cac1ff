import { Failure } from "../core/failure.ts";
import { say } from "../core/language.ts";
import { ACTIONS } from "../supervisor/manage/actions.ts";
import { m } from "../supervisor/manage/messages.ts";
import { createLessonMemory } from "../supervisor/memory.ts";
import { JSON_OPTION } from "./options.ts";
import { defineSubcommand } from "./subcommand.ts";

const defineTextOption = (zh: string, en: string, value = "TEXT") => ({ value, help: say(zh, en) });

export default defineSubcommand({
  usage: Object.entries(ACTIONS)
    .map(([name, { usage }]) => `${name} ${usage}`.trim())
    .join("\n"),
  options: {
    title: defineTextOption("标题", "The title"),
    problem: defineTextOption("问题，最好带上错误原文", "The problem, best with the error's own words"),
    wrong: defineTextOption("行不通的做法", "The approach that did not work"),
    fix: defineTextOption("正确的做法", "The approach that did"),
    kind: defineTextOption(
      "pitfall（默认）、success、workflow、config、api 或 debug",
      "pitfall (the default), success, workflow, config, api or debug",
      "KIND",
    ),
    tags: defineTextOption("标签，用逗号分隔", "Tags, with commas between them", "LIST"),
    confidence: defineTextOption("置信度，0 到 1", "From 0 to 1", "N"),
    shared: { help: say("所有项目都可使用", "Let every project use it") },
    here: {
      help: say(
        "只看本项目的和共享的经验；导入时归入本项目",
        "Only this project's and shared lessons; on import, move them here",
      ),
    },
    confirm: {
      help: say("确认导入的全部经验，使其可被自动召回", "Confirm all that is imported, so that it may be recalled"),
    },
    limit: defineTextOption("最多显示几条", "Show at most this many", "N"),
    ...JSON_OPTION,
  },
  async run({ options: { json, ...options }, words: [name = "", ...words], project: open, print, printJson }) {
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    if (!action) throw new Failure("invalid_call", m.nameAnAction(Object.keys(ACTIONS).join(", ")));

    const [fewest, most] = action.words;
    const hasWrongWordCount = words.length < fewest || words.length > most;
    const hasOtherOption = Object.keys(options).some(
      (option) => option !== "project" && !action.options.includes(option),
    );
    const lacksOption = action.required?.some((option) => !(option in options));
    if (hasWrongWordCount || hasOtherOption || lacksOption) {
      throw new Failure("invalid_call", m.usage(`${name} ${action.usage}`));
    }

    const project = await open();
    for (const notice of project.notices) print(notice, "error");
    const memory = createLessonMemory(project, (problem) => print(problem, "error"));
    try {
      const {
        message,
        data,
        lines = [],
        code = 0,
      } = await action.run({ project, store: await memory.store(), options, words });
      for (const value of json ? [data] : lines) printJson(value);
      if (message && !json) print(message);
      return code;
    } finally {
      await memory.close();
    }
  },
});
