import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import { getDeclaredName, getEnclosingBody } from "../../model/classes.ts";
import { resolveImport } from "../../model/imports.ts";
import type { Node } from "../../model/tree.ts";
import { isLauncher } from "../../platform/plugins.ts";
import { reportImports, toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const FOREIGN_LOGGERS =
  /^(?:org\.slf4j|org\.apache\.(?:log4j|logging\.log4j|commons\.logging)|java\.util\.logging|cn\.hutool\.log|org\.jboss\.logging|lombok\.extern\.(?:slf4j|log4j))\./;

const UNIMPORTED_FACTORY = /^(?:(?:org|java)\.[\w.]+\.)?(?:LoggerFactory|LogManager|Logger)$/;

export const consoleLogging: CheckRule = {
  name: "console-logging",
  severity: "warning",
  isMinor: true,
  reason: say(
    "控制台输出和其他日志框架不会进入平台的日志中心，也不带 traceId，线上无法查到。",
    "Console output and other logging libraries bypass the platform's log centre and carry no trace id, so they cannot be found in production.",
  ),
  fix: say(
    "使用 kd.bos.logging.LogFactory.getLog(…)，并把异常作为参数传入。",
    "Use kd.bos.logging.LogFactory.getLog(…), and pass it the exception.",
  ),
  message: (what) => say(`${what} 绕过了平台日志。`, `${what} bypasses the platform's log.`),
  examples: {
    java: {
      failing: "try { push(bill); } catch (IOException e) { e.printStackTrace(); }",
      clean: 'try { push(bill); } catch (IOException e) { log.error("push failed", e); }',
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    const traces = findCalls(file, "printStackTrace").filter(({ args }) => args.every(isConsole));
    const prints = findCalls(file, /^print(?:ln|f)?$/).filter(({ receiver }) => isConsole(receiver));
    const imports = reportImports(file, FOREIGN_LOGGERS);
    // One that is imported is reported at its import.
    const loggers = findCalls(file, "getLogger").filter(
      ({ receiver }) => receiver && UNIMPORTED_FACTORY.test(receiver.text) && !resolveImport(file, receiver.text),
    );
    // A `main` is run by hand, at a console.
    const calls = [...traces, ...prints].filter(({ node }) => getDeclaredName(getEnclosingBody(node)) !== "main");
    return [
      ...calls.map(({ at, name, receiver }) => ({
        at,
        what: isConsole(receiver) ? `${receiver?.text}.${name}` : name,
      })),
      ...(imports.length > 0 ? imports : loggers.map(toCallHit)),
    ];
  },
};

const isConsole = (value: Node | undefined) =>
  value !== undefined &&
  /^(?:java\.lang\.)?System\.(?:out|err)$/.test(resolveImport(value.file, value.text) ?? value.text);
