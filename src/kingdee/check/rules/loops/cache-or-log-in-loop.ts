import { say } from "../../../../core/language.ts";
import { asCall, getValueName, type MethodCall } from "../../model/calls.ts";
import { simplifyTypeName } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { getWrittenType } from "../../model/types.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls } from "../../platform/repeats.ts";
import type { CheckRule } from "../../rule.ts";

export const cacheOrLogInLoop: CheckRule = {
  name: "cache-or-log-in-loop",
  severity: "note",
  reason: say(
    "页面缓存和分布式缓存都在 Redis 中，每次访问都是一次网络请求；逐行日志会淹没有用的信息。",
    "The page cache and the distributed cache live in Redis, so each use is a network request; a log line for each row drowns the useful ones.",
  ),
  fix: say(
    "在循环中汇总到本地 Map 或字符串，循环后写一次。",
    "Gather into a local map or text in the loop, and write it once afterwards.",
  ),
  message: (what) => say(`循环中反复调用 ${what}。`, `${what} is called in every turn of a loop.`),
  examples: {
    java: {
      failing: `
for (String key : keys) {
    getPageCache().put(key, "1");
}`,
      clean: `
Map<String, String> flags = new HashMap<>();
for (String key : keys) {
    flags.put(key, "1");
}
getPageCache().put(flags);`,
    },
  },
  check(file) {
    const logs = findRepeatedCalls(file, /^(?:info|debug|warn|error)$/, ({ receiver }) => isLogger(receiver));
    const cached = findRepeatedCalls(file, /^(?:put|remove|h?set(?:ex|nx)?|h?get)$/, isRemote);
    return [...logs, ...cached].filter(({ node }) => !node.closest("catch")).map(toCallHit);
  },
};

const isLogger = (value: Node | undefined) =>
  value !== undefined && /^(?:\w*log|\w*logger)$/i.test(simplifyTypeName(getWrittenType(value) ?? getValueName(value)));

/** Whether a call goes to a cache in another process. */
function isRemote({ name, receiver }: MethodCall): boolean {
  if (!receiver) return false;
  const isAppCache = getValueName(asCall(receiver)?.receiver) === "AppCache";
  const store = getWrittenType(receiver) ?? (isAppCache ? "IAppCache" : getValueName(receiver));
  // The page cache is read from memory, and only written to the server.
  if (/^(?:I|get)?PageCache$/.test(store)) return name !== "get";
  return /^(?:IAppCache|(?:get)?Distribute\w*Cache|Jedis\w*|Redis\w*|opsFor\w+)$/i.test(store);
}
