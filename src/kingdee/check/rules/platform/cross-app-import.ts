import { say } from "../../../../core/language.ts";
import { findImports, findPackage } from "../../model/imports.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { toImportHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const SHARED = /^(?:base|commons?|helper)$/;
/** The segment after the app's, in `developer.project.cloud.app.layer`. */
const LAYER =
  /^(?:\w*plugins?|business|m?services?|servicehelper|report|webapi|api|task|utils?|constants?|enums?|model|dto|validators?|[A-Z]\w*)$/;
const CLOUD = /^(?:fi|scm|scmc|hr|swc|wtc|tmc|mmc|occ|epm|macc|qmc|taxc|pmgt|drp|ssc|imc|bd)$/;

export const crossAppImport: CheckRule = {
  name: "cross-app-import",
  severity: "warning",
  reason: say(
    "各应用可能部署在不同节点上，引用其他应用的类会在运行时报 ClassNotFoundException。",
    "Apps may be deployed on different nodes, where another app's class gives a ClassNotFoundException.",
  ),
  fix: say(
    "通过微服务调用，或把共用代码移到 base、common 或 helper 模块。",
    "Call it as a microservice, or move the shared code to a base, common or helper module.",
  ),
  message: (what) => say(`${what} 属于另一个应用。`, `${what} belongs to another app.`),
  examples: {
    java: {
      failing: `
package demo.erp.scm.pm.plugin;
import demo.erp.fi.gl.business.Vouchers;`,
      clean: `
package demo.erp.scm.pm.plugin;
import demo.erp.base.common.Amounts;`,
    },
  },
  check(file, { existsBeside }) {
    const home = findPackage(file)?.text ?? "";
    const own = getAppSegments(home);
    if (own.length < 3 || /^(?:com|org|cn|net|io)$/.test(own[0] ?? "") || isLauncher(file)) return [];

    // Whatever their packages are called, the classes below one source folder go into one jar.
    const sourceFolder = "../".repeat(home.split(".").length);
    const isInSameModule = (target: string) => {
      const path = target.replace(/(\.[A-Z]\w*).*/, "$1").replaceAll(".", "/");
      return [path, `${path}.java`].some((name) => existsBeside?.(file.path, sourceFolder + name));
    };
    return findImports(file)
      .filter(({ target }) => isInOtherApp(target, own) && !isInSameModule(target))
      .map(toImportHit);
  },
};

/** Whether a name belongs to another app of the same developer, and not to a package that apps share. */
function isInOtherApp(name: string, own: string[]): boolean {
  if (!name.startsWith(`${own[0]}.`) || /^kd\.(?:bos|sdk)\./.test(name)) return false;
  if (name.split(".").some((segment) => SHARED.test(segment))) return false;

  const other = getAppSegments(name);
  return other.length >= 3 && other.some((segment, index) => segment !== (own[index] ?? segment));
}

/**
 * The segments of a package that name its app: `demo.erp.scm.pm` for `demo.erp.scm.pm.plugin`. Older projects have no
 * segment for the project, so their cloud comes second.
 */
function getAppSegments(name: string): string[] {
  const segments = name.split(".");
  const named = segments.slice(0, CLOUD.test(segments[1] ?? "") ? 3 : 4);
  const layer = named.findIndex((segment) => LAYER.test(segment) || SHARED.test(segment));
  return layer < 0 ? named : named.slice(0, layer);
}
