import { say } from "../../../../core/language.ts";
import { classNamed } from "../../model/classes.ts";
import { findImports, importedAs } from "../../model/imports.ts";
import { findByText } from "../../model/search.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { importsMatching } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const CLASSES = "AccountUtils|MCDBUtil|MCApiUtil|LoginMCServiceDbImpl|DBConfig|KDDriverUtil|DataSourceFactory";
const INTERNAL = new RegExp(
  `^(?:kd\\.bos\\.(?:[\\w.]+\\.(?:${CLASSES})|redis|zk)|redis\\.clients|org\\.redisson|io\\.lettuce|org\\.apache\\.(?:zookeeper|curator))\\.`,
);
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
    // Through a wildcard, by its full name, or in a snippet.
    const unimported = findByText(file, USED).filter((name) => {
      if (!/identifier$/.test(name.grammarKind) || importedAs(file, name.text) || classNamed(file, name.text))
        return false;
      if (name.closest("import")) return false;
      const prefix = file.text.slice(Math.max(0, name.start - 80), name.start).match(/[\w.]*$/)?.[0];
      if (prefix) return INTERNAL.test(`${prefix}${name.text}.`);
      const wildcards = findImports(file).filter(({ alias }) => !alias);
      // A namesake of the project's own is in the same package, or behind a wildcard.
      return (
        !existsBeside?.(file.path, `${name.text}.java`) &&
        wildcards.every(({ target }) => /^(?:kd|javax?)\./.test(target))
      );
    });
    return [...importsMatching(file, INTERNAL), ...unimported.map((at) => ({ at, what: at.text }))];
  },
};
