import { say } from "../../../../core/language.ts";
import { readConstantString } from "../../model/strings.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { findStandardCalls, reportImports, toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const BYTECODE_LIBRARIES = /^(?:javassist|net\.sf\.cglib|net\.bytebuddy|org\.objectweb\.asm|java\.lang\.instrument)\./;

export const environmentAccess: CheckRule = {
  name: "environment-access",
  severity: "warning",
  isMinor: true,
  reason: say(
    "公有云的进程由多个租户共用，不允许读取环境变量和系统属性、按名称加载类或改写字节码。",
    "In the public cloud tenants share a process, so reading its environment and properties, loading classes by name and rewriting bytecode are not allowed.",
  ),
  fix: say(
    "把配置放到系统参数中，并直接引用类。私有云请把 kingdee.deployment 设为 private。",
    "Keep the setting in a system parameter, and refer to classes directly. For a private cloud, set kingdee.deployment to private.",
  ),
  message: (what) => say(`公有云不允许使用 ${what}。`, `${what} is not allowed in the public cloud.`),
  examples: {
    java: {
      failing: 'String host = System.getenv("WMS_HOST");',
      clean: 'Object host = SystemParamServiceHelper.getAppParameter(parameters, "demo_wms_host");',
    },
  },
  check(file, { deployment }) {
    if (deployment === "private" || isLauncher(file)) return [];
    const reads = findStandardCalls(file, "System", /^get(?:env|Property|Properties)$/).filter(
      ({ args }) => !readConstantString(args[0])?.endsWith(".separator"),
    );
    return [
      ...[...reads, ...findStandardCalls(file, "Class", /^forName$/)].map(toCallHit),
      ...reportImports(file, BYTECODE_LIBRARIES),
    ];
  },
};
