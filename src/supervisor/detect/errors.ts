// Reads a tool's output for what went wrong, in any language and for any build tool.

import { stripVTControlCharacters } from "node:util";
import { joinPatterns } from "../../core/patterns.ts";
import { shortenMiddle } from "../../core/shorten.ts";

const [HEAD, TAIL] = [1500, 2500];
const LONGEST_LINE = 300;

/** What differs between two runs that went the same way. Other numbers stay, since 3 failures and 2 are progress. */
const UNSTEADY = joinPatterns(
  [
    /\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)/,
    /\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?![\d:])/,
    /\b\d{1,9}(?:[.,]\d{1,9})? ?(?:(?:[mµun]?s|secs?|seconds?|min|minutes?)\b|毫?秒)/,
    /(?:duration|elapsed|time|took|pid|seed)(?:_ms)?[ :=]{1,3}[\d.]{1,20}/,
    // Addresses, hashes, ids and clock readings.
    /\b0x[\da-f]{4,16}\b|\b[\da-f]{8}(?:-[\da-f]{4,12}){4}\b|\b\d{10,20}\b|\b(?=\d{0,64}[a-f])(?=[a-f]{0,64}\d)[\da-f]{7,64}\b/,
    /[\\/]te?mp[\\/][\w.-]{1,60}(?=[\\/])|[\\/]tmp[\w.-]{4,20}/,
  ],
  "gi",
);

/** An edit moves an error to another line, and it is still the same error. */
const POSITION = /(\bline |行号? ?|第 ?)\d{1,7}|(\.[a-z]{1,6})(?::\[?|\()[\d#]{1,7}(?:[:,] ?\d{1,5})?/gi;

const ERROR = joinPatterns(
  [
    /error|exception|fail|fatal|panic|assert|expected|undefined|denied|refused|timed out/,
    /cannot|can't|could not|unable to|not found|no such|no module|错误|异常|失败|无法|找不到|不存在/,
  ],
  "i",
);

/** Lines that tell one error from another without naming it: the symbol, the value, the place, the score. */
const DETAIL =
  /^(?:symbol|location|符号|位置|actual|received|got|but was|E |[+-] |\S{1,200}\.\w{1,6}:[\d#])|\d+ pass|pass\w{0,3}:? \d/i;

/** Lines around an error that are the same for all, or that change with every edit. */
const FRAME =
  /^(?:at |在 [\w.]+\(|File "|raise |except |throw |\w* *Traceback|\[No output|\[Jupyter |\[?(?:the )?(?:command |process )?(?:(?:failed|finished|exited) with )?(?:exit ?)?(?:code|status):? \d)/i;

/** A compiler's picture of the source, a test that passed, and a test runner's headings. */
const SCENERY = /^\d{0,7} *\||^[\^~]+$|\bPASSED\b|\.\.\. ok$|^[✓✔]|^[=_]{5,} \D/;

/** Beside a count of failures, the other counts only say how many tests were added or chosen. */
const OTHER_COUNTS = /,? ?\b\d{1,7} (?:passed|skipped|deselected|warnings?)\b,?/g;

/** A failure that a pipe or a trailing `echo` has hidden from the exit status. */
const PLAINLY_FAILED =
  /^(?:Traceback \(most recent|FAIL(?:ED|URE)?\b|Fail(?:ure|ed)(?::| with)|(?:Caught|Got) (?:an )?(?:[Ee]rror|[Ee]xception)|[\w.]{0,80}(?:Error|Exception):|Exception in thread|error(?:\[E\d+\])?:|[❌✗]|(?:\[\w+\] )?BUILD FAIL|Build FAILED|npm (?:ERR!|error))|\b[1-9]\d* (?:failed|failing)\b|: error(?: [A-Z]{2}\d+)?:/m;

/** The code that Python and its notebooks quote in a traceback. It changes with the caller; an assertion stays. */
const QUOTED_CODE = /^ *File ".*(?:\n {4}(?! *(?:self\.)?assert).*)*|^(?: {4,6}|-{2,4}> )\d{1,5} (?!pass|fail).*/gm;

/** Where an output's middle was left out. The lines on both sides of it are cut short. */
const GAP = /^\[(?:…|\.\.\.)[^\]]*\]$/;

const PLAINLY_FINE =
  /\b(?:ok|pass(?:ed|ing)?|succe\w+|done|skipped|fixed|correct(?:ly)?|complete\w*|finished)\b|[✓✔✅]|成功|通过|完成|正确/i;

/** No amount of waiting cures these. */
const BROKEN_CODE =
  /syntax ?error|cannot find symbol|找不到符号|compil\w+ (?:error|fail)|error [TC]S\d|(?:Name|Type|Reference|Assertion)Error/i;

/** All that is ever read of an output, so that a huge one costs no more than a short one. */
export const sampleOutput = (output: string): string =>
  stripVTControlCharacters(shortenMiddle(output, HEAD, TAIL)).replaceAll("\r\n", "\n");

/** Stands for what the sample leaves out. */
export const roughSize = ({ length }: string): number => (length > HEAD + TAIL ? length >> 6 : 0);

export const steadied = (text: string): string => text.replace(UNSTEADY, "#");

/** What is left of a failure's line when only the error itself is compared. */
export function normaliseErrorLine(line: string): string {
  const counted = /\d (?:failed|errors?)\b/.test(line) ? line.replace(OTHER_COUNTS, "").replace(/={2,}/g, "") : line;
  return counted.replace(POSITION, "$1$2#");
}

/** The function that threw: the first frame in Java, C# and JavaScript, and the last in Python. */
export const throwerIn = (sample: string): string =>
  sample.match(/^[ \t]{1,16}(?:at|在) ([\w.$<>]{1,200}) ?\(/m)?.[1] ??
  [...sample.matchAll(/, line \d+, in (\S{1,100})/g)].at(-1)?.[1]?.replace("<module>", "") ??
  "";

export const looksFailed = (sample: string): boolean => PLAINLY_FAILED.test(sample);

export const looksFine = (sample: string): boolean => PLAINLY_FINE.test(sample);

/** Whether a program ran and threw, as against a tool that refused the call. */
export const hasStackTrace = (sample: string): boolean => /Traceback \(most recent|^[ \t]{1,16}at \S/m.test(sample);

export const isBrokenCode = (errors: readonly string[]): boolean => errors.some((line) => BROKEN_CODE.test(line));

/** Without the empty ones, the frames and the code that they quote. */
export const listMessageLines = (text: string): string[] =>
  text
    .replace(QUOTED_CODE, "")
    .split("\n")
    .map((line) => line.trim().slice(0, LONGEST_LINE))
    .filter((line, index, all) => line && !FRAME.test(line) && !SCENERY.test(line) && !isNearGap(all, index));

const isNearGap = (lines: string[], index: number) => [-1, 0, 1].some((step) => GAP.test(lines[index + step] ?? ""));

/** The lines that say what went wrong, or all of them where none stands out. */
export function namingErrors(lines: readonly string[]): string[] {
  const naming = lines.map((line) => ERROR.test(line));
  if (!naming.includes(true)) return [...lines];
  const goesOn = (index: number) => naming[index - 1] && lines[index - 1]?.endsWith(":");
  return lines.filter((line, index) => naming[index] || goesOn(index) || DETAIL.test(line));
}

/** A failed step's errors, as they were written. */
export const errorLines = (output: string): string[] => namingErrors(listMessageLines(sampleOutput(output)));
