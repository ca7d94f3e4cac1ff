import { sha256 } from "../../core/hash.ts";
import { shortenMiddle } from "../../core/shorten.ts";
import type { AgentStep } from "../happening.ts";
import {
  hasStackTrace,
  isBrokenCode,
  listMessageLines,
  looksFailed,
  looksFine,
  namingErrors,
  normaliseErrorLine,
  roughSize,
  sampleOutput,
  steadied,
  throwerIn,
} from "./errors.ts";

/** A step as the rules compare it. */
export interface StepOutcome {
  tool: AgentStep["tool"];
  /** Hashes: of the call, and of the call with its output. */
  call: string;
  result: string;
  /** `signature` stands for the error and `context` for the output around it. A `silent` one printed nothing. */
  failure?: { signature: string; context: string; silent: boolean };
  /** It ran a program. Any other call that fails was refused. */
  runs: boolean;
  /** It runs a script, which prints something that is neither an error nor a success. */
  probes: boolean;
  /** It only reads or searches. */
  looks: boolean;
  /** It sleeps, or says that something is still under way. */
  waits: boolean;
  /** It changes files or the environment, as the disk shows or else its text. */
  changes: boolean;
  /** It takes changes back, as one does to see whether a failure was there before them. */
  undoes: boolean;
  /** It has code that prints, as debugging does. */
  prints: boolean;
}

const SLEEPS =
  /(?:^|[;&|(\n"'] ?|\bdo |\bthen )(?:sleep|wait|watch|start-sleep|wait-\w+|timeout \/t)\b|\btime\.sleep\(|^\s*$|^(?:wait\w*|\w*output|write_stdin) /i;
const UNDER_WAY =
  /\b(?:still (?:running|waiting|building)|in.progress|(?<!\d )pending|not (?:yet )?ready|queued|status\W{1,4}running)\b|进行中|运行中|排队|等待中/i;
const CHANGES =
  /\bsed -\w*i|(?<![\d&=-])>>? ?(?!\/dev\/null|&)[\w"'./~$]|\b(?:tee|patch|apply_patch|mv|cp|rm|set-content|out-file)\b|\bgit apply\b|\.write(?:lines|_text)?\(/i;
/** These change the environment, which no snapshot of the project shows. */
const INSTALLS = /\b(?:un)?install\b/i;
const UNDOES = /\b(?:git (?:checkout|restore|stash|reset)|svn revert)\b/;
const ONLY_LOOKS =
  /^(?:cd [^&;\n]{1,200}(?:&&|;) ?|sleep [\d.]+ ?(?:&&|;) ?)*(?:cat(?! ?[<>])|head|tail|less|nl|sed -n|grep|rg|find|ls|type|get-content|select-string|git (?:log|show|diff|grep)|\w+ logs)\b/i;
const RUNS_SCRIPT = /\b(?:python[\d.]*|py|node|tsx|ruby|php|java|bash|sh|pwsh)(?: -\w+)* [^\s;&|]{1,200}\.\w{2,4}\b/;
const PRINTS = /\bprint(?:f|ln)?!? ?\(|console\.(?:log|error|write)|\blog(?:ger|ging)?\.(?:debug|info)\b/i;

export function readOutcome({ tool, input, output, failed, changedFiles }: AgentStep): StepOutcome {
  const command = shortenMiddle(input, 1000, 1000);
  const sample = sampleOutput(output);
  const call = sha256(`${tool} ${input.length} ${shortenMiddle(input, 8000, 8000)}`);
  const writes = tool === "edit" || tool === "write";
  const looks = tool === "read" || (tool === "bash" && ONLY_LOOKS.test(command));
  const hidden = !failed && tool === "bash" && !looks && looksFailed(sample);
  const lines =
    failed || hidden
      ? listMessageLines(steadied(withoutEcho(sample, command, writes))).map(normaliseErrorLine)
      : undefined;
  const errors = [...new Set(namingErrors(lines ?? []))];
  const undoes = tool === "bash" && UNDOES.test(command);
  const seemsToWrite = writes ? !failed : undoes || (tool === "bash" && CHANGES.test(command));
  const installs = tool === "bash" && !failed && INSTALLS.test(command);
  const changes = (changedFiles ?? seemsToWrite) || installs;
  const waits = !writes && !isBrokenCode(errors) && (SLEEPS.test(command) || UNDER_WAY.test(sample.slice(-200)));
  const script = tool === "bash" && !looks && !changes && !waits && RUNS_SCRIPT.test(command);

  return {
    tool,
    call,
    result: sha256(
      `${call} ${roughSize(output)} ${lines?.join("\n") ?? (tool === "read" ? sample : steadied(sample))}`,
    ),
    failure: lines && {
      // One search that finds nothing is told from another only by its call.
      signature: sha256(throwerIn(sample) + errors.join("\n") || call).slice(0, 16),
      context: sha256(lines.join("\n")),
      silent: errors.length === 0,
    },
    runs: tool === "bash" || hasStackTrace(sample),
    probes: script && !lines && listMessageLines(sample).length > 0 && !looksFine(sample),
    looks,
    waits,
    changes,
    undoes,
    prints: PRINTS.test(command),
  };
}

/** A refusal that quotes the attempt would otherwise look new each time. */
function withoutEcho(output: string, command: string, writes: boolean): string {
  if (writes) return output.replace(/`[^`]{20,}`/g, "#");
  if (command.length <= 20) return output;
  // A terminal echoes a command of several lines, sometimes only in part.
  const typed = new Set(command.split("\n"));
  const lines = output.split("\n").filter((line) => !typed.has(line));
  return lines.join("\n").replaceAll(command, "#");
}
