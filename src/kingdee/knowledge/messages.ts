import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  emptyQuery: say("请用 query= 给出关键词、类名或问题。", "Give a keyword, a class name or a question with query=."),
  cosmicOnly: say(
    "kd_cosmic_api 只适用于苍穹、星瀚和旗舰版。企业版请用 kd_search 或 kd_sdk_signature。",
    "kd_cosmic_api is for cangqiong, xinghan and flagship. For enterprise, use kd_search or kd_sdk_signature.",
  ),
  nothing: say("未找到", "not found"),
  notFound: (query: string) =>
    say(
      `未找到：${query}。可以换个说法，或用 kd_sdk_signature 查真实的 SDK；不要猜测 API。`,
      `Not found: ${query}. Try other words, or look in the real SDK with kd_sdk_signature; do not guess an API.`,
    ),
  topics: (titles: string[]) =>
    joinPhrases([
      say("可以按标题搜索这些文章：", "These articles can be found by their titles:"),
      [...new Set(titles)].join(" | "),
    ]),
  looseMatch: say(
    "这些文字与问题只有少数词相同，未必是答案。可以直接写出主题再搜，如“校验器”“定时任务”。",
    'These texts share only a few words with the question and may not answer it. Try naming the topic, such as "validator" or "scheduled task".',
  ),
  unknownNames: (names: string[]) =>
    say(
      `没有任何结果提到 ${names.join("、")}，不要假定它存在。`,
      `No result names ${names.join(", ")}; do not assume that it exists.`,
    ),
  lacksMember: (type: string, member: string, source: Phrase) =>
    joinPhrases(
      [say(`${type} 上没有找到 ${member}。依据：`, `No ${member} was found on ${type}. Looked in: `), source],
      "",
    ),
  elsewhere: (names: string[]) => say(`同名的成员：${names.join("、")}`, `Members of that name: ${names.join(", ")}`),
  wouldSearch: (mode: string, query: string, database: string | undefined) =>
    say(
      `将以 ${mode} 方式查询 ${query}，依次使用：项目的 SDK、API 数据库（${database ?? "无"}）、随包知识库。不访问网络。`,
      `Would run ${mode} for ${query} over the project's SDK, the API database (${database ?? "none"}) and the bundled knowledge, with no network.`,
    ),

  source: (source: Phrase) => joinPhrases([say("来源：", "Source: "), source], ""),
  sdk: (path: string) => say(`SDK 文件 ${path}`, `SDK file ${path}`),
  database: (path: string) =>
    say(`API 数据库 ${path}（未与你的 SDK 核对）`, `API database ${path} (not checked against your SDK)`),
  usage: (files: number, repositories: string) =>
    say(
      `公开项目中的用法，${files} 个文件导入了该类型（如 ${repositories}；未与你的 SDK 核对）`,
      `public usage, ${files} file(s) import the type (as in ${repositories}; not checked against your SDK)`,
    ),
  usedMembers: (members: string[]) =>
    members.length
      ? say(
          `见到的成员（不完整，无签名）：${members.join(", ")}`,
          `Members seen in use (incomplete, no signatures): ${members.join(", ")}`,
        )
      : say("只见到导入，未记录成员。", "Seen imported; no member is on record."),
  article: (id: string, checked: string) =>
    say(`随包文章 ${id}（API 名称已对照 ${checked}）`, `article ${id} (API names checked against ${checked})`),
  readArticle: (id: string) =>
    say(
      `随包文章 ${id}（API 名称见于公开的代码和资料，未与 SDK 核对）`,
      `article ${id} (API names seen in public code and documents, not checked against an SDK)`,
    ),
  untestedArticle: (id: string) =>
    say(`随包文章 ${id}（据公开资料整理，未经实测）`, `article ${id} (from public reports and projects, untested)`),
  note: (place: string) => say(`团队笔记 ${place}（仅供参考）`, `team note ${place} (reference only)`),

  databaseWithheld: say(
    "ok-cosmic.json 指定的 API 数据库在项目之外，未读取。确认无误后运行 kcode trust。",
    "The API database that ok-cosmic.json names is outside the project and was not read. If it is right, run kcode trust.",
  ),
  noDatabase: (path: string) =>
    say(
      `API 数据库 ${path} 不存在，请检查 ok-cosmic.json 的 graph.dbPath。`,
      `There is no API database at ${path}. Check graph.dbPath in ok-cosmic.json.`,
    ),
  badDatabase: (path: string, why: string) =>
    say(
      `API 数据库 ${path} 无法读取（${why}），已跳过。请重新获取该文件。`,
      `The API database ${path} could not be read (${why}) and was left out. Get a fresh copy.`,
    ),
  noNotesFolder: (path: string) =>
    say(
      `笔记目录 ${path} 不存在，请检查设置 kingdee.notes。`,
      `There is no notes folder at ${path}. Check the kingdee.notes setting.`,
    ),
  tooManyNotes: (path: string, limit: number) =>
    say(
      `${path} 下的笔记超过 ${limit} 篇，已跳过。请指定更小的目录。`,
      `${path} has more than ${limit} notes and was left out. Name a smaller folder.`,
    ),
  notesLeftOut: (why: Phrase) => joinPhrases([say("部分笔记未被搜索：", "Notes were left out: "), why], ""),
  indexingNotes: (done: number, total: number) =>
    say(`正在建立笔记索引：${done}/${total}`, `Indexing notes: ${done} of ${total}`),
};
