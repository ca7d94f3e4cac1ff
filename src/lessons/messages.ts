import { composeText, joinPhrases, type Phrase, say } from "../core/language.ts";

/** By PostgreSQL's error code, Node's, or the driver's words. */
const REMEDIES: [RegExp, Phrase][] = [
  [/^28P01|password/, say("请检查 lessons.url 中的用户名和密码。", "Check the user and the password in lessons.url.")],
  [
    /^28000/,
    say(
      "服务器不接受这个用户、这台机器或未加密的连接。请检查 pg_hba.conf，或在 lessons.url 后加上 ?sslmode=verify-full。",
      "The server refuses this user, this machine or a connection without TLS. Check its pg_hba.conf, or add ?sslmode=verify-full to lessons.url.",
    ),
  ],
  [
    /does not support SSL/,
    say(
      "服务器不支持 TLS。请为它启用 TLS；如果可以接受明文传输，请在 lessons.url 后加上 ?sslmode=disable。",
      "The server has no TLS. Turn that on, or add ?sslmode=disable to lessons.url to send lessons in clear.",
    ),
  ],
  [/^3D000/, say("这个数据库不存在，请先创建。", "There is no such database. Create it first.")],
  [
    /^42501/,
    say(
      "这个用户缺少权限。首次使用请以数据库的所有者连接，再把 kcode 的表和序列授权（GRANT）给其他用户。",
      "This user lacks a right. Connect as the database's owner the first time, then GRANT other users kcode's tables and sequence.",
    ),
  ],
  [
    /CERT|UNABLE_TO_VERIFY/,
    say(
      "服务器的证书未通过验证。请使用证书上的主机名；私有证书请在 lessons.url 中用 sslrootcert=文件 指定。",
      "The server's certificate does not verify. Use the host name that it holds, and name a private one with sslrootcert=FILE in lessons.url.",
    ),
  ],
];

const FIELDS: Record<string, Phrase> = {
  kind: say("类型", "kind"),
  title: say("标题", "title"),
  problem: say("问题", "problem"),
  wrong: say("错误做法", "failed approach"),
  fix: say("正确做法", "fix"),
  tags: say("标签", "tags"),
  confidence: say("置信度", "confidence"),
  id: say("编号", "id"),
  project: say("项目", "project"),
  shared: say("共享标记", "shared flag"),
  origin: say("来源", "origin"),
  author: say("作者", "author"),
  createdAt: say("创建时间", "creation time"),
};

const nameFields = (fields: readonly string[]) =>
  composeText((t) => fields.map((field) => t(FIELDS[field] ?? field)).join(t(say("、", ", "))));

export const m = {
  /** `demands` says for each faulty field what it should be. */
  invalid: (demands: readonly [field: string, demand: Phrase][]) =>
    composeText((t) => {
      const faults = demands.map(([field, demand]) => t(nameFields([field])) + t(demand));
      return t(
        say(
          `经验的内容有误：${faults.join("；")}。请修正后重试。`,
          `The lesson is not valid: ${faults.join("; ")}. Correct it and try again.`,
        ),
      );
    }),
  demands: {
    text: (most: unknown) => say(`应为不超过 ${most} 个字符的文字`, ` should be text of at most ${most} characters`),
    oneOf: (values: string) => say(`应为 ${values} 之一`, ` should be one of ${values}`),
    tags: say("最多 30 个，每个不超过 100 个字符", " should be at most 30, of up to 100 characters each"),
    confidence: say("应为 0 到 1 的数", " should be a number from 0 to 1"),
    id: say("应为不超过 64 个字母、数字或 _ . : -", " should be up to 64 letters, digits or _ . : -"),
    shared: say("应为 true 或 false", " should be true or false"),
  },
  notAnObject: say("一条经验应是一个 JSON 对象。", "A lesson should be a JSON object."),
  empty: (fields: readonly string[]) =>
    composeText((t) => {
      const names = t(nameFields(fields));
      return t(say(`经验的${names}不能为空，请填写。`, `A lesson needs text in its ${names}. Fill it in.`));
    }),
  noSuchLesson: (id: string) =>
    say(
      `没有编号为 ${id} 的经验。kcode lessons list 会列出全部。`,
      `There is no lesson ${id}. kcode lessons list shows them all.`,
    ),
  wouldRepeat: ({ id, title }: { id: string; title: string }) =>
    say(
      `这样会与经验 ${id}（${title}）重复。请改写，或直接编辑那一条。`,
      `That would repeat lesson ${id} (${title}). Reword it, or edit that one.`,
    ),
  changedMeanwhile: (fields: readonly string[]) =>
    composeText((t) => {
      const names = t(nameFields(fields));
      return t(say(`其他人刚刚修改了这条经验的${names}。`, `Someone else has just changed this lesson's ${names}.`));
    }),
  masked: (fields: readonly string[]) =>
    composeText((t) => {
      const names = t(nameFields(fields));
      return t(
        say(
          `${names}中有像密码或密钥的内容，会以遮蔽后的形式保存。`,
          `What looks like a secret in the ${names} is stored as a mask.`,
        ),
      );
    }),
  teamStoreFailed: (host: string, code: string) =>
    joinPhrases(
      [
        say(`无法使用团队经验库 ${host}（${code}）。`, `The team's lesson store at ${host} cannot be used (${code}).`),
        REMEDIES.find(([cause]) => cause.test(code))?.[1] ??
          say("请检查服务器，以及 lessons.url 中的地址。", "Check the server, and the address in lessons.url."),
      ],
      " ",
    ),
  endpointFailed: (host: string, code: string) =>
    say(
      `知识服务 ${host} 请求失败（${code}）。请检查地址和服务。`,
      `The lesson endpoint at ${host} failed (${code}). Check the address and the service.`,
    ),
  endpointAnswer: (host: string) =>
    say(
      `知识服务 ${host} 的回答无法使用，应为不超过 2 MB 的 {"lessons": [{"title", "problem", "fix"}]}。`,
      `The lesson endpoint at ${host} gave an unusable answer. It should be {"lessons": [{"title", "problem", "fix"}]}, of at most 2 MB.`,
    ),
  waiting: (count: number, why: Phrase) =>
    composeText((t) =>
      t(
        say(
          `${t(why)}${count} 条经验留在发件箱，下次添加或 kcode lessons sync 时再发送。`,
          `${t(why)} Lessons kept in the outbox: ${count}. The next add, or kcode lessons sync, sends them.`,
        ),
      ),
    ),
  badLine: (path: string, line: number, why: Phrase) => composeText((t) => `${path}:${line}: ${t(why)}`),
  notJson: say("这一行不是 JSON。每行应是一条经验。", "This line is not JSON. Each line should be one lesson."),
  newerRecord: say("这条记录来自更新的 kcode，请先升级。", "This record is from a newer kcode. Upgrade first."),
};
