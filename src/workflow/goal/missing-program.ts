// What shells and build tools say that their exit status does not.
import { joinPatterns } from "../../core/patterns.ts";

const NOT_FOUND_STATUSES = [127, 9009];

/** One line each for: Windows shells, make and Python, a missing JDK, an old JDK, Maven and Gradle, and .NET. */
const MISSING = joinPatterns([
  /CommandNotFoundException|is not recognized as (?:an internal|the name|a name)|不是内部或外部命令|无法将.{1,80}项识别为/,
  /make(?:\[\d+\])?: \*\*\* .{0,200}Error 127|python[\d.]*(?:exe)?: No module named/,
  /JAVA_HOME (?:is not set|environment variable is not defined|is set to an invalid)|No compiler is provided|Unable to locate a Java Runtime/,
  /invalid (?:target|source) release|release version \d+ not supported|无效的(?:目标|源)发行版|不支持发行版本/,
  /Could not resolve (?:dependencies|all (?:files|dependencies|artifacts))|or one of its dependencies could not be resolved/,
  /No \.NET SDKs were found|\bMSB(?:3644|4236)\b|\bNETSDK1045\b/,
]);

/** Whether the command failed for want of a program or an SDK, which no repair of the code can cure. */
export const lacksProgram = (exitCode: number, output: string): boolean =>
  NOT_FOUND_STATUSES.includes(exitCode) || (exitCode !== 0 && MISSING.test(output));
