// Turns a step into the hashes and flags that the loop rules compare.
import { sha256 } from "../../core/hash.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import type { AgentStep } from "../event.ts";
import {
  findLastProgram,
  hasPrintStatement,
  isInstalling,
  isOnlyReading,
  isRunningScript,
  isUndoing,
  isWaiting,
  isWritingFiles,
} from "./command.ts";
import {
  findThrowingFunction,
  hasCodeError,
  hasStackTrace,
  listMessageLines,
  looksFailed,
  looksSuccessful,
  maskVolatile,
  measureRoughly,
  normaliseErrorLine,
  sampleOutput,
  selectErrorLines,
} from "./output.ts";
import type { StepFailure, StepOutcome } from "./rule.ts";
import { LOOP_RULES } from "./rules/index.ts";

/** A status such as "build in_progress". "2 pending" is a test runner's count, and no status. */
const UNDER_WAY =
  /\b(?:still (?:running|waiting|building)|in.progress|(?<!\d )pending|not (?:yet )?ready|queued|status\W{1,4}running)\b|进行中|运行中|排队|等待中/i;

const TIMED_OUT = /timed out/i;

/** A step with only as much of its text as is ever read. */
interface SampledStep extends AgentStep {
  command: string;
  sample: string;
}

export function readOutcome(step: AgentStep): StepOutcome {
  const outcome = readCommonFacts({
    ...step,
    command: shortenMiddle(step.input, 1000, 1000),
    sample: sampleOutput(step.output),
  });

  const clues: Record<string, string[]> = {};
  for (const { name, findClues } of LOOP_RULES) {
    if (findClues) clues[name] = [...new Set(findClues(step, outcome))].map(hashBriefly);
  }
  return { ...outcome, clues };
}

function readCommonFacts(step: SampledStep): StepOutcome {
  const { tool, input, output, command, sample } = step;
  const isShell = tool === "bash";
  const call = sha256(`${tool} ${input.length} ${shortenMiddle(input, 8000, 8000)}`);
  const looks = tool === "read" || (isShell && isOnlyReading(command));

  // A log that the agent reads may hold errors, and reading it has not failed.
  const hasFailed = step.failed || (isShell && !looks && looksFailed(sample));
  const failureLines = hasFailed ? listMessageLines(maskVolatile(removeEcho(step))).map(normaliseErrorLine) : [];
  const errors = [...new Set(selectErrorLines(failureLines))];
  const failure = hasFailed ? identifyFailure(step, call, failureLines, errors) : undefined;

  const changes = hasChangedSomething(step);
  const seemsToWait = isWaiting(command) || UNDER_WAY.test(sample.slice(-200));
  const waits = seemsToWait && !isEditingTool(step) && !hasCodeError(errors);
  const onlyRunsScript = isShell && !looks && !changes && !waits && isRunningScript(command);

  let comparedOutput = sample;
  if (hasFailed) comparedOutput = failureLines.join("\n");
  else if (tool !== "read") comparedOutput = maskVolatile(sample);

  return {
    tool,
    call,
    result: sha256(`${call} ${measureRoughly(output)} ${comparedOutput}`),
    failure,
    runs: isShell || hasStackTrace(sample),
    probes: onlyRunsScript && !hasFailed && listMessageLines(sample).length > 0 && !looksSuccessful(sample),
    looks,
    waits,
    changes,
    undoes: isShell && isUndoing(command),
    prints: hasPrintStatement(command),
  };
}

function identifyFailure(
  { command, sample }: SampledStep,
  call: string,
  lines: string[],
  errors: string[],
): StepFailure {
  // A time limit reads the same whatever ran into it, so a slow download and a slow build are told apart by the program.
  const tellingErrors = errors.map((line) => (TIMED_OUT.test(line) ? `${findLastProgram(command)} timed out` : line));
  const error = findThrowingFunction(sample) + tellingErrors.join("\n");
  return {
    // One search that finds nothing is told from another only by its call.
    signature: hashBriefly(error || call),
    context: sha256(lines.join("\n")),
    silent: errors.length === 0,
  };
}

function hasChangedSomething(step: SampledStep): boolean {
  const { tool, command, failed, changedFiles } = step;
  // An installation changes the environment, which no snapshot of the project shows.
  if (tool === "bash" && !failed && isInstalling(command)) return true;
  if (changedFiles !== undefined) return changedFiles;
  if (isEditingTool(step)) return !failed;
  return tool === "bash" && (isUndoing(command) || isWritingFiles(command));
}

/** An error that quotes the attempt would otherwise look new each time. */
function removeEcho(step: SampledStep): string {
  const { sample, command } = step;
  if (isEditingTool(step)) return sample.replace(/`[^`]{20,}`/g, "#");
  if (command.length <= 20) return sample;

  // A terminal echoes a command of several lines, sometimes only in part.
  const typedLines = new Set(command.split("\n"));
  const lines = sample.split("\n").filter((line) => !typedLines.has(line));
  return lines.join("\n").replaceAll(command, "#");
}

const isEditingTool = ({ tool }: AgentStep): boolean => tool === "edit" || tool === "write";

const hashBriefly = (text: string): string => sha256(text).slice(0, 16);
