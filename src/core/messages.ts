import { localize, type Phrase, say } from "./language.ts";

export const m = {
  noSuchPath: (path: string) => say(`${path} 不存在，请检查路径。`, `${path} does not exist. Check the path.`),
  notAFolder: (path: string) =>
    say(
      `${path} 的路径中有一段是文件而不是目录，请检查路径。`,
      `Part of ${path} is a file, not a folder. Check the path.`,
    ),
  isAFolder: (path: string) => say(`${path} 是目录，请指定一个文件。`, `${path} is a folder. Name a file.`),
  notAFile: (path: string) =>
    say(`${path} 不是普通文件，请指定一个文件。`, `${path} is not a regular file. Name a file.`),
  badPath: (path: string) =>
    say(`${path} 过长或含有循环链接，请检查路径。`, `${path} is too long, or its links form a loop. Check the path.`),
  diskFull: (path: string) =>
    say(
      `磁盘已满，无法写入 ${path}。请释放空间后重试。`,
      `The disk is full, so ${path} was not written. Free some space and try again.`,
    ),
  noAccess: (path: string) =>
    say(
      `无权访问 ${path}，或它是只读的。请检查权限；kcode 自己的数据可以用 KCODE_HOME 改放到别处。`,
      `${path} is read-only or not yours to use. Check its rights; KCODE_HOME moves kcode's own data elsewhere.`,
    ),
  inUse: (path: string) =>
    say(`${path} 正被其他程序占用，请关闭后重试。`, `Another program has ${path} open. Close it and try again.`),
  tooLarge: (path: string, megabytes: string, limit: string) =>
    say(
      `${path} 有 ${megabytes} MB，超过 ${limit} MB 的上限。请只取需要的部分。`,
      `${path} is ${megabytes} MB, over the limit of ${limit} MB. Take only the part that is needed.`,
    ),
  binary: (path: string) =>
    say(
      `${path} 是二进制文件，不是 UTF-8、UTF-16 或 GBK 文本。请指定文本文件。`,
      `${path} is binary, not UTF-8, UTF-16 or GBK text. Name a text file.`,
    ),
  damaged: (path: string, fault: Phrase) =>
    say(
      `${path} 已损坏（${localize(fault, "zh")}），已原样保留。请修复它，或把它移走后重试。`,
      `${path} is damaged (${localize(fault, "en")}) and was kept as it is. Repair it, or move it away and try again.`,
    ),
  badProxy: say(
    "HTTPS_PROXY 或 HTTP_PROXY 无法使用。请写成 http://<用户>:<密码>@主机:端口，特殊字符用百分号编码。",
    "HTTPS_PROXY or HTTP_PROXY cannot be used. Write http://<USER>:<PASSWORD>@host:port, with special characters percent-encoded.",
  ),
  newerFormat: (path: string) =>
    say(`${path} 由更新版本的 kcode 写入，请升级 kcode。`, `A newer kcode wrote ${path}. Upgrade kcode.`),
  keychainFailed: (code: string) =>
    say(
      `无法使用系统钥匙串（${code}）。如果它已锁定，请解锁后重试。`,
      `The system's keychain cannot be used (${code}). If it is locked, unlock it and try again.`,
    ),
};
