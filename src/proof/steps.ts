// A check is often several commands, such as `prettier --check . && vitest`. The formatter objects to any planted
// fault, which says nothing about the tests. So the check is rewritten to run every step and note those that fail.
import { applyEdits, modify } from "jsonc-parser";
import { parseSyntax, type SgNode } from "../workspace/syntax.ts";
import { findReachedScripts } from "./check-scripts.ts";

/** Holds the path of the file that failing steps append their numbers to. */
export const FAILED_STEPS_VARIABLE = "KCODE_FAILED_STEPS";

export interface SteppedCheck {
  command: string;
  /** package.json with the scripts that the command runs rewritten too. Absent where it runs none. */
  manifest?: string;
}

/**
 * `lint && test` becomes, in effect, `lint || note 1; test || note 2`. Undefined for a check of one step. Both the
 * command and the scripts of package.json are read as POSIX shell.
 */
export function splitIntoSteps(command: string, manifest = ""): SteppedCheck | undefined {
  const scripts = findReachedScripts(command, manifest);
  const chains = [command, ...scripts.values()].map(splitChain);
  const hasSeveralSteps = scripts.size > 1 || chains.some((steps) => steps.length > 1);
  // In `npm test || true` a step of the script can fail, and the check pass all the same.
  const mayHideScript = (step: string) => /^(?:eval|!) /.test(step) && findReachedScripts(step, manifest).size > 0;
  if (!hasSeveralSteps || chains.flat().some(mayHideScript)) return undefined;

  let stepNumber = 0;
  const rewriteStep = (step: string, isLast: boolean) => {
    if (PREPARES_SHELL.test(step)) return `${step} || exit`;
    const note = `echo ${++stepNumber} >> "$${FAILED_STEPS_VARIABLE}"`;
    // `npm test -- --run` adds its words to the end of the script, and they belong to the last step.
    return isLast ? `last_step() { ${step} "$@" || ${note}; }; last_step` : `${step} || ${note}`;
  };
  const rewrite = (line: string) => {
    const steps = splitChain(line);
    return steps.map((step, index) => rewriteStep(step, index === steps.length - 1)).join("; ");
  };

  let rewritten = manifest;
  for (const [name, body] of scripts) {
    rewritten = applyEdits(rewritten, modify(rewritten, ["scripts", name], rewrite(body), {}));
  }
  return { command: rewrite(command), manifest: scripts.size > 0 ? rewritten : undefined };
}

/** The steps after one of these must not run without it. */
const PREPARES_SHELL = /^(?:cd|pushd|export|source|set|\.)\s/;

const JOINS_COMMANDS = ["program", "list", "pipeline", "redirected_statement"];

/** `a && b | c` gives `a` and `b | c`. A line with `;` or `||` between its commands is one step, run by `eval`. */
function splitChain(line: string): string[] {
  const root = parseSyntax("bash", line);
  const separators: SgNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (JOINS_COMMANDS.includes(String(node.kind()))) pending.push(...node.children().reverse());
    else if (!node.isNamed() && node.text() !== "|") separators.push(node);
  }
  const isChain = !line.trim().includes("\n") && separators.every((separator) => separator.text() === "&&");
  if (!isChain) return [`eval ${quoteForShell(line.trim())}`];

  const cuts = separators.map((separator) => separator.range());
  return [undefined, ...cuts].map((cut, index) => {
    const step = line.slice(cut?.end.index ?? 0, cuts[index]?.start.index).trim();
    // Arguments cannot follow a closing bracket, a comment or the end of a loop, so such a step is quoted whole.
    const isClosed = /[)}]$|#|\b(?:done|fi|esac)$/.test(step);
    return isClosed && !PREPARES_SHELL.test(step) ? `eval ${quoteForShell(step)}` : step;
  });
}

export const quoteForShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
