import { say } from "../../../../core/language.ts";
import { findImports, getLastSegment } from "../../model/imports.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { toImportHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const PLATFORM = /^kd\.(?:bos|sdk)\./;

export const unpublishedApi: CheckRule = {
  name: "unpublished-api",
  severity: "warning",
  needs: "sdk",
  reason: say(
    "没有公开的类不受兼容性保证，升级后可能改名或消失，在其他节点上也可能不存在。",
    "A class outside the published SDK has no promise of compatibility: an upgrade may rename or remove it, and another node may lack it.",
  ),
  fix: say(
    "改用 kd.bos 或 kd.sdk 下的公开类，或通过微服务调用；可用 kd_sdk_signature 查找。",
    "Use a published class under kd.bos or kd.sdk, or call a microservice. kd_sdk_signature finds them.",
  ),
  message: (what) => say(`${what} 不属于公开的 SDK。`, `${what} is not part of the published SDK.`),
  examples: {
    java: {
      failing: "import kd.scmc.pm.business.helper.OrderHelper;",
      clean: "import kd.bos.servicehelper.QueryServiceHelper;",
    },
  },
  check(file, { sdk }) {
    if (!sdk || isLauncher(file)) return [];
    return findImports(file).flatMap((imported) => {
      const { target, alias, isStatic } = imported;
      const name = isStatic && alias ? target.slice(0, target.lastIndexOf(".")) : target;
      if (!name.startsWith("kd.") || !(alias || isStatic) || sdk.ownTypes.has(getLastSegment(name))) return [];
      const marks = sdk.type(name)?.annotations.join();
      // A missing class is unknown-sdk-type's to report, and what is declared for scripts is published.
      if (marks === undefined || sdk.isPartial) return [];
      const isPublished = !marks.includes("SdkInternal") && (PLATFORM.test(name) || /\bSdk[A-Z]/.test(marks));
      return isPublished ? [] : toImportHit(imported);
    });
  },
};
