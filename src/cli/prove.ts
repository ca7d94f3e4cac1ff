import { resolve } from "node:path";
import { Failure } from "../core/failure.ts";
import { joinPhrases, localize, say } from "../core/language.ts";
import { describeNextStep, describeProof, describeVerdict } from "../proof/describe.ts";
import { m } from "../proof/messages.ts";
import { isDeliverable } from "../proof/proof.ts";
import { proofToSarif } from "../proof/sarif.ts";
import { quoteForShell } from "../proof/steps.ts";
import { proveWorkingCopy } from "../proof/working-copy.ts";
import { type ShellKind, shellKind } from "../workspace/platform.ts";
import { saveOutputFile } from "../workspace/replace-file.ts";
import { closeSnapshots } from "../workspace/snapshots/open.ts";
import { JSON_OPTION, parseAllowances } from "./options.ts";
import { CANCELLED, cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "[OPTIONS] -- COMMAND…",
  options: {
    base: {
      value: "REF",
      help: say(
        "与这个分支、提交或 Subversion 版本对比；默认是尚未提交的改动",
        "Compare with this branch, commit or Subversion revision; by default, prove what is not committed",
      ),
    },
    refactor: { help: say("这次改动不改变行为", "The change keeps behaviour as it was") },
    "accept-tests": { help: say("接受要求变了的测试", "Accept tests whose demands changed") },
    allow: {
      value: "shell",
      help: say(
        "检查在沙箱内不通过时，在沙箱外做实验",
        "Experiment outside the sandbox where the check fails inside it",
      ),
    },
    sarif: { value: "FILE", help: say("把检查察觉不到的行写成 SARIF", "Write the unnoticed lines as SARIF") },
    ...JSON_OPTION,
  },
  async run({ options, words, project: open, print, printJson }) {
    if (!words.join("").trim()) throw new Failure("invalid_call", m.nameACheck);
    const mayLeaveSandbox = parseAllowances(options.allow).includes("shell");
    const project = await open();
    for (const notice of project.notices) print(notice, "error");
    const signal = cancelledBySignals();
    try {
      const proof = await proveWorkingCopy({
        project,
        command: joinCommand(words, shellKind(project)),
        base: options.base,
        refactor: options.refactor ?? false,
        mayLeaveSandbox,
        signal,
        progress: (text) => print(text, "error"),
      });
      const needsAcceptance = proof.changedTests.length > 0 && !options["accept-tests"];
      if (options.sarif)
        await saveOutputFile(project, resolve(options.sarif), JSON.stringify(proofToSarif(proof, project.language)));
      if (options.json)
        printJson({ ...proof, reviewed: false, message: localize(describeVerdict(proof), project.language) });
      else print(joinPhrases([describeProof(proof, 50), describeNextStep(proof), needsAcceptance && m.acceptTests]));
      return isDeliverable(proof) && !needsAcceptance ? 0 : 1;
    } catch (error) {
      if (signal.aborted) return CANCELLED;
      throw error;
    } finally {
      await closeSnapshots(project);
    }
  },
});

/** One word is a whole command line, such as "npm run lint && npm test". Several are a program and its arguments. */
function joinCommand(words: string[], shell: ShellKind): string {
  if (words.length === 1) return words.join("");
  return shell === "bash" ? joinForBash(words) : joinForPowerShell(words);
}

const joinForBash = (words: string[]) =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoteForShell(word))).join(" ");

function joinForPowerShell(words: string[]): string {
  // PowerShell cuts a bare `-Dtest=a.B` at the dot, and takes curly quotes for straight ones.
  const quoted = words.map((word) => (/^-*\w[\w-]*$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`));
  // A program whose name is in quotes runs only after `&`.
  const isProgramQuoted = quoted[0] !== words[0];
  return isProgramQuoted ? `& ${quoted.join(" ")}` : quoted.join(" ");
}
