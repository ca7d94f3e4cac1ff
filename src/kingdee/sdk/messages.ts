import { say } from "../../core/language.ts";

export const m = {
  indexing: (done: number, total: number) =>
    say(`正在建立 SDK 索引：${done}/${total} 个文件`, `Indexing the SDK: ${done} of ${total} files`),
  indexingMembers: (done: number, total: number) =>
    say(`正在建立成员名索引：${done}/${total} 个文件`, `Indexing member names: ${done} of ${total} files`),
  unreadable: (path: string, why: string) =>
    say(
      `无法读取 ${path}（${why}），其中的类型未纳入查找。请重新获取该文件。`,
      `${path} could not be read (${why}), so its types were left out. Get a fresh copy.`,
    ),
  notXml: (path: string, why: string) =>
    say(`${path} 不是有效的 XML（${why}），请先修正。`, `${path} is not valid XML (${why}). Mend it first.`),
  tooManyFolders: (path: string, limit: number) =>
    say(
      `${path} 下的目录超过 ${limit} 个。请直接指定 SDK 的 lib 或 bin 目录。`,
      `${path} has more than ${limit} folders. Name the SDK's own lib or bin folder.`,
    ),
  networkPath: (origin: string) =>
    say(
      `${origin} 指向网络路径，未访问。如果信任它，请把它写进设置 kingdee.sdk。`,
      `${origin} names a network path, which was not opened. If you trust it, put it in the kingdee.sdk setting.`,
    ),
  whichLanguage: say(
    "无法判断要查 Java 还是 C# 的 SDK。请加上 product= 或 language=。",
    "Nothing here shows whether the SDK is Java or C#. Add product= or language=.",
  ),
  whichType: say(
    "请用 query= 给出类型关键词，或用 className= 给出完整类型名。",
    "Give a type's keyword with query=, or its full name with className=.",
  ),
  noSdk: {
    java: say(
      "没有找到苍穹 SDK 的 jar，也没有找到 script_modules 目录或压缩包。请设置环境变量 COSMIC_HOME、gradle.properties 中的 systemProp.cosmic_home 或设置项 kingdee.sdk，也可以传入 path=。",
      "No Cosmic SDK jars were found, nor a script_modules folder or zip. Set COSMIC_HOME, systemProp.cosmic_home in gradle.properties or the kingdee.sdk setting, or pass path=.",
    ),
    csharp: say(
      "没有找到金蝶的 DLL。请让项目的 HintPath 指向 K3Cloud\\WebSite\\bin，或配置设置项 kingdee.sdk，也可以传入 path=。",
      "No Kingdee DLLs were found. Point the project's HintPath at K3Cloud\\WebSite\\bin, or set kingdee.sdk, or pass path=.",
    ),
  },
  tried: (path: string, origin: string) => say(`已查找：${path}（${origin}）`, `Looked in: ${path} (${origin})`),
  searched: (path: string, origin: string) => say(`SDK：${path}（${origin}）`, `SDK: ${path} (${origin})`),
  noType: (name: string) =>
    say(`未找到：SDK 中没有名为 ${name} 的公开类型。`, `Not found: the SDK has no public type ${name}.`),
  noMember: (type: string, member: string) =>
    say(
      `未找到：${type} 没有名为 ${member} 的 public 或 protected 成员。`,
      `Not found: ${type} has no public or protected member ${member}.`,
    ),
  noPlatformMember: (member: string) =>
    say(
      `未找到：kd.bos、kd.sdk 和 Kingdee.BOS 下没有类型声明 ${member}。要查其他类型，请用 query= 指定。`,
      `Not found: no type under kd.bos, kd.sdk or Kingdee.BOS declares ${member}. To look in another, name it with query=.`,
    ),
  noMemberSoFar: (type: string, member: string, ancestors: string) =>
    say(
      `未找到：SDK 中 ${type} 没有名为 ${member} 的成员。它还继承自 SDK 之外的 ${ancestors}，这部分未检查。`,
      `Not found: ${type} has no member ${member} in the SDK. It also inherits from ${ancestors}, outside the SDK and not checked.`,
    ),
  fromDeclarations: say(
    "以上来自 KingScript 声明。在 Java 中，string 是 String，number 是 int、long 等数值类型，any 是 Object 或未对脚本开放的类型；泛型已擦除。",
    "These are KingScript's declarations. In Java, string is String, number is int, long or another number, and any is Object or a type closed to scripts. Generics are erased.",
  ),
  mayBeInJars: say(
    "只查了 KingScript 声明，它只是 SDK 的一部分，Java 中仍可能有这个名称。要确认，请在 kingdee.sdk 中指定 jar 目录。",
    "Only KingScript's declarations were searched. They are a part of the SDK, so Java may still have this name. To be sure, name the jars' folder in kingdee.sdk.",
  ),
  didYouMean: say("相近的名称：", "Near names:"),
  from: (path: string) => say(`来源：${path}`, `From: ${path}`),
  alsoIn: (paths: string) => say(`另有同名类型：${paths}`, `Also declared in: ${paths}`),
  inherited: (type: string, file: string) => say(`继承自 ${type}（${file}）：`, `Inherited from ${type} (${file}):`),
  fromPlatform: (type: string) => say(`继承自 ${type}（kcode 内置）：`, `Inherited from ${type} (built into kcode):`),
  extensionsIn: (type: string, file: string) =>
    say(`${type} 中的扩展方法（${file}）：`, `Extension methods in ${type} (${file}):`),
  missingAncestors: (types: string) =>
    say(`以下父类型不在 SDK 中，其成员未列出：${types}`, `Not in the SDK, so their members are not listed: ${types}`),
  deprecated: (advice: string) => say(`[已过时${advice && `：${advice}`}]`, `[deprecated${advice && `: ${advice}`}]`),
  namesOnly: say(
    "成员较多，部分只列出名称；用 className= 和 method= 查看签名。",
    "Some members are given by name only; pass className= and method= for their signatures.",
  ),
  moreTypes: say(
    "还有更多匹配的类型；请缩小 query 或加大 limit。",
    "More types match; narrow the query or raise limit.",
  ),
  moreProblems: (count: number) => say(`另有 ${count} 个文件无法读取。`, `${count} more files could not be read.`),
  notFound: say("未找到", "not found"),
};
