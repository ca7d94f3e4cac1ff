// Proves another agent's change when it stops, and sends it back where the proof fails.
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Failure, toFailure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { openGitBase } from "../../proof/base/git.ts";
import { openSubversionBase } from "../../proof/base/subversion.ts";
import { adviseRepair, describeNextStep, describeProof } from "../../proof/describe.ts";
import { classifyPath } from "../../proof/kinds.ts";
import { m as proofMessages } from "../../proof/messages.ts";
import type { Proof } from "../../proof/proof.ts";
import { openGit } from "../../workspace/git.ts";
import { closeSnapshots } from "../../workspace/snapshots/open.ts";
import { formatProofAdvice } from "../advice.ts";
import type { Scratchpad } from "../memory.ts";
import type { HookCheck } from "./checks.ts";
import { m } from "./messages.ts";
import { STOP_HOOK_SECONDS } from "./timeouts.ts";

/** How often the agent is sent back to work for one prompt of the user's. */
const MOST_SEND_BACKS = 3;
/** The rest of the hook's time is for ending the check and clearing away its copies. */
const PROOF_SECONDS = STOP_HOOK_SECONDS - 45;

/** Hashes of the names, sizes and times of the files that differ from the base: of code and tests, and of all. */
interface Stamps {
  code?: string;
  all?: string;
}

/** What is kept from the user's prompt to the agent's stops. */
export interface TurnState {
  /** The commit that the turn began on, so that what the agent commits is still part of its change. */
  base?: string;
  /** As they were at the prompt, or after the last proof. */
  stamps: Stamps;
  sendBacks: number;
  hasStopped: boolean;
}

export interface ProofHook {
  project: Project;
  check: HookCheck;
  turns: Scratchpad<TurnState>;
  signal: AbortSignal;
}

const TURN = "turn";

/** Notes how the files stand at a prompt. A turn that was interrupted has not been proved, so its start still counts. */
export async function noteTurnStart({ project, turns, signal }: ProofHook): Promise<void> {
  const last = turns.get(TURN);
  if (last && !last.hasStopped) return turns.set(TURN, { ...last, sendBacks: 0 });
  const head = await (await openGit(project, { signal }))?.run(["rev-parse", "--verify", "--quiet", "HEAD"]);
  const base = head?.ok ? head.stdout.trim() : undefined;
  turns.set(TURN, { base, stamps: await stampChanges(project, base, signal), sendBacks: 0, hasStopped: false });
}

/** `advice` is there where the agent is to go back to work. A stop after no change to code gives nothing. */
export async function proveAtStop(
  hook: ProofHook,
  maySendBack: boolean,
): Promise<{ notice: Phrase; advice?: string } | undefined> {
  const { project, turns } = hook;
  const { command, allowsShell = false } = hook.check;
  const turn = turns.get(TURN) ?? { stamps: {}, sendBacks: 0, hasStopped: false };
  const timeout = AbortSignal.timeout(PROOF_SECONDS * 1000);
  const signal = AbortSignal.any([hook.signal, timeout]);
  turns.set(TURN, { ...turn, hasStopped: true });

  try {
    const now = await stampChanges(project, turn.base, signal);
    if (!now.code) return undefined;
    const wasSentBack = turn.sendBacks > 0;
    // A repair may lie in a build file or a setting, so after a send-back any file counts.
    if (wasSentBack && now.all === turn.stamps.all) return { notice: m.notRepaired };
    if (!wasSentBack && now.code === turn.stamps.code) return undefined;

    const { proveWorkingCopy } = await import("../../proof/working-copy.ts");
    const rights = { mayLeaveSandbox: allowsShell, confinesCheck: !allowsShell };
    const request = { project, command, base: turn.base, refactor: false, signal };
    const proof = await proveWorkingCopy({ ...request, ...rights, progress() {} });

    const repair = maySendBack && turn.sendBacks < MOST_SEND_BACKS ? explainRepair(proof) : undefined;
    const sendBacks = repair ? turn.sendBacks + 1 : 0;
    const stamps = await stampChanges(project, turn.base, signal);
    turns.set(TURN, { base: turn.base, stamps, sendBacks, hasStopped: true });

    if (!repair) return { notice: joinPhrases([describeProof(proof), findNextStep(proof, hook.check)]) };
    const notice = joinPhrases([describeProof(proof), m.sentBack(sendBacks, MOST_SEND_BACKS)]);
    return { notice, advice: formatProofAdvice(command, repair) };
  } catch (error) {
    return { notice: timeout.aborted ? m.proofTooSlow(PROOF_SECONDS) : m.notProved(toFailure(error).text) };
  } finally {
    await closeSnapshots(project);
  }
}

function findNextStep(proof: Proof, { agent }: HookCheck): Phrase | undefined {
  const failedInSandbox = proof.verdict === "failed" && proof.sandboxed;
  return failedInSandbox || proof.reason === "needs_outside" ? m.mayNeedOutside(agent) : describeNextStep(proof);
}

const SANDBOX_NOTE =
  "It ran in a sandbox, which reaches no database or local service and writes only to the project. " +
  "If that is the cause, change nothing: the user can install kcode's hooks with --allow shell. ";

function explainRepair(proof: Proof): string | undefined {
  if (proof.verdict !== "failed") return adviseRepair(proof);
  const note = proof.sandboxed ? SANDBOX_NOTE : "";
  return `The check fails. Mend the cause. ${note}Its output ends:\n${proof.output ?? ""}`;
}

/** It reads no file's contents, since it runs at every prompt and every stop. */
async function stampChanges(project: Project, ref: string | undefined, signal: AbortSignal): Promise<Stamps> {
  const base =
    (await openGitBase(project, ref, signal)) ?? (await openSubversionBase(project, undefined, new Map(), signal));
  if (!base) throw new Failure("invalid_call", proofMessages.noHistory);
  const files = base.paths.flatMap((path) => stampFiles(project.dir, path));
  const hash = (some: typeof files) => (some.length > 0 ? sha256(JSON.stringify(some)) : undefined);
  return { code: hash(files.filter(({ isCode }) => isCode)), all: hash(files) };
}

/** Subversion names a new folder, and not the files in it. */
function stampFiles(dir: string, path: string): { path: string; stamp: string; isCode: boolean }[] {
  const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
  if (stats?.isDirectory()) return readdirSync(join(dir, path)).flatMap((name) => stampFiles(dir, `${path}/${name}`));
  // A file that may be run is taken for a script.
  const firstBytes = stats && stats.mode & 0o100 ? Buffer.from("#!") : undefined;
  return [{ path, stamp: `${stats?.size} ${stats?.mtimeMs}`, isCode: classifyPath(path, firstBytes) !== "other" }];
}
