import { say } from "../../../../core/language.ts";
import { findClass } from "../../model/classes.ts";
import { findImports, resolveImport } from "../../model/imports.ts";
import { findByText } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { reportImports } from "../../platform/references.ts";
import type { CheckRule, RuleContext } from "../../rule.ts";

const CLASSES = "AccountUtils|MCDBUtil|MCApiUtil|LoginMCServiceDbImpl|DBConfig|KDDriverUtil|DataSourceFactory";
/** An internal class of the platform, or a Redis or ZooKeeper client, by its full name with a dot after it. */
const INTERNAL = new RegExp(
  `^(?:kd\\.bos\\.(?:[\\w.]+\\.(?:${CLASSES})|redis|zk)|redis\\.clients|org\\.redisson|io\\.lettuce|org\\.apache\\.(?:zookeeper|curator))\\.`,
);
/** A use of one by its simple name, as in `AccountUtils.getAccount(…)` or `new Jedis(…)`. */
const USED = new RegExp(`\\b(?:${CLASSES})(?=\\s*[.(]| \\w)|(?<=new )(?:Jedis|JedisPool|ZooKeeper)\\b`, "g");

export const internalApi: CheckRule = {
  name: "internal-api",
  severity: "error",
  reason: say(
    "这些类能拿到数据中心的连接信息，或绕过租户隔离；公有云禁止使用，升级时也不保证兼容。",
    "These classes expose the data centres' connections or bypass tenant isolation. The public cloud forbids them, and an upgrade may change them.",
  ),
  fix: say(
    "使用公开的 SDK：RequestContext、DB、CacheFactory、DLock。",
    "Use the published SDK: RequestContext, DB, CacheFactory, DLock.",
  ),
  message: (what) => say(`${what} 属于平台内部实现。`, `${what} is internal to the platform.`),
  examples: {
    java: {
      failing: "import kd.bos.dc.utils.AccountUtils;",
      clean: "import demo.scm.common.AccountUtils;",
    },
  },
  check(file, { existsBeside }) {
    if (isLauncher(file)) return [];
    const unimported = findByText(file, USED).filter((name) => isUnimportedUse(name, existsBeside));
    return [...reportImports(file, INTERNAL), ...unimported.map((at) => ({ at, what: at.text }))];
  },
};

/** Whether a name reaches an internal class with no import of its own: by its full name, a wildcard, or in a snippet. */
function isUnimportedUse(name: Node, existsBeside: RuleContext["existsBeside"]): boolean {
  const { file, text } = name;
  if (!name.grammarKind.endsWith("identifier") || name.closest("import")) return false;
  if (resolveImport(file, text) || findClass(file, text)) return false;

  const writtenPackage = file.text.slice(Math.max(0, name.start - 80), name.start).match(/[\w.]*$/)?.[0];
  if (writtenPackage) return INTERNAL.test(`${writtenPackage}${text}.`);

  // The project may have a class of the same name, in this package or behind a wildcard.
  if (existsBeside?.(file.path, `${text}.java`)) return false;
  return findImports(file).every(({ alias, target }) => alias || /^(?:kd|javax?)\./.test(target));
}
