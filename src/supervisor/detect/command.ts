// Guesses from a call's text what it does.
import { joinPatterns } from "../../core/patterns.ts";

const WAITS = joinPatterns(
  [
    /(?:^|[;&|(\n"'] ?|\bdo |\bthen )(?:sleep|wait|watch|start-sleep|wait-\w+|timeout \/t)\b/, // sleep 30; curl …
    /\btime\.sleep\(/,
    /^\s*$/, // Some agents send an empty command to read more of a running one's output.
    /^(?:wait\w*|\w*output|write_stdin) /, // Others have a tool for that: BashOutput {…}
  ],
  "i",
);

const WRITES_FILES = joinPatterns(
  [
    /(?<![\d&=-])>>? ?(?!\/dev\/null|&)[\w"'./~$]/, // echo x > a.txt, but not 2>&1
    /\bsed -\w*i|\bgit apply\b/,
    /\b(?:tee|patch|apply_patch|mv|cp|rm|set-content|out-file)\b/,
    /\.write(?:lines|_text)?\(/, // python -c "open('a', 'w').write(…)"
  ],
  "i",
);

const INSTALLS = /\b(?:un)?install\b/i;
const UNDOES = /\b(?:git (?:checkout|restore|stash|reset)|svn revert)\b/;

/** A command that shows or searches, after any `cd` and `sleep`: "cd src && grep -r total .". */
const ONLY_READS =
  /^(?:cd [^&;\n]{1,200}(?:&&|;) ?|sleep [\d.]+ ?(?:&&|;) ?)*(?:cat(?! ?[<>])|head|tail|less|nl|sed -n|grep|rg|find|ls|type|get-content|select-string|git (?:log|show|diff|grep)|\w+ logs)\b/i;

/** An interpreter with a file: "python3 -u repro.py". */
const RUNS_SCRIPT = /\b(?:python[\d.]*|py|node|tsx|ruby|php|java|bash|sh|pwsh)(?: -\w+)* [^\s;&|]{1,200}\.\w{2,4}\b/;

const PRINT_STATEMENT = /\bprint(?:f|ln)?!? ?\(|console\.(?:log|error|write)|\blog(?:ger|ging)?\.(?:debug|info)\b/i;

export const isWaiting = (command: string): boolean => WAITS.test(command);

export const isWritingFiles = (command: string): boolean => WRITES_FILES.test(command);

export const isInstalling = (command: string): boolean => INSTALLS.test(command);

export const isUndoing = (command: string): boolean => UNDOES.test(command);

export const isOnlyReading = (command: string): boolean => ONLY_READS.test(command);

export const isRunningScript = (command: string): boolean => RUNS_SCRIPT.test(command);

export const hasPrintStatement = (command: string): boolean => PRINT_STATEMENT.test(command);

/** The program that a command ends with: "cd erp && CI=1 mvn test" gives "mvn". */
export function findLastProgram(command: string): string {
  const lastCommand = command.trim().split(/&&|\n/).at(-1) ?? "";
  const words = lastCommand.trim().split(/\s+/);
  return words.find((word) => !word.includes("=")) ?? "";
}
