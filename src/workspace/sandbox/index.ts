import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { createBoundedOutput } from "../output.ts";
import { type ProcessRequest, type ProcessResult, runProcess, type Survivors } from "../process.ts";
import type { Backend, SandboxSession, Wrapper } from "./backend.ts";
import { withholdSecrets } from "./environment.ts";
import { m } from "./messages.ts";
import { createNetwork, type HostApproval, type Network } from "./network.ts";
import { type ConfirmControls, ControlWatch } from "./new-controls.ts";
import { buildPolicy, type ExtraAccess, resolveExisting } from "./policy.ts";
import { explainRefusals } from "./refusals.ts";

export interface SandboxOptions extends ExtraAccess {
  /**
   * Gives the command a loopback, a temporary folder and caches of its own, all erased when it ends.
   * Otherwise it shares them with the project's other sandboxed commands.
   */
  isolated?: boolean;
  /** Decides on a host that `sandbox.domains` does not list. Without it, the host is refused. */
  approveHost?: HostApproval;
  /** Hears of a file that was taken out of the project, which may be long after the command has exited. */
  onWithdrawn?(message: Phrase): void;
  /** Asked about a control that appears while the command is a job. Without it, every such file is taken out. */
  confirmControls?: ConfirmControls;
  /** The command is a job from the start. What a command leaves running becomes one. */
  background?: boolean;
  /** Runs outside the file rules, before the command. */
  wrapper?: Wrapper;
}

export interface SandboxedResult extends ProcessResult {
  /** What the sandbox refused, and what can be done about it. Absent where it seems to have refused nothing. */
  blocked?: Phrase;
  /** Each as `host:port`. */
  refusedHosts?: string[];
}

const EXAMINED_BYTES = 40_000;

// These hold operating-system resources, which belong to the process and not to any one conversation.
const obstacles = new Map<string | undefined, Promise<Phrase | undefined>>();
const shared = new Map<string, Promise<{ session: SandboxSession; network: Network }>>();

/** Why this machine has no sandbox and what to install, or undefined where it has one. It is tried once. */
export function findSandboxObstacle(project: Project): Promise<Phrase | undefined> {
  const found = obstacles.get(project.env.PATH) ?? loadBackend().then((backend) => backend.findObstacle(project));
  obstacles.set(project.env.PATH, found);
  return found;
}

export const hasSandbox = async (project: Project): Promise<boolean> => !(await findSandboxObstacle(project));

/**
 * Runs a program in the sandbox. It may write its `cwd` where that is a copy outside the project, and otherwise the
 * project. Where there is no sandbox this throws: nothing falls back to running unconfined.
 */
export async function runSandboxed(
  project: Project,
  request: ProcessRequest,
  { isolated, approveHost, onWithdrawn, confirmControls, background, wrapper, ...folders }: SandboxOptions,
): Promise<SandboxedResult> {
  const obstacle = await findSandboxObstacle(project);
  if (obstacle) throw new Failure("not_found", m.unavailable(obstacle));

  const policy = buildPolicy(project, request.cwd, folders);
  const imports = isolated ? [] : ((await project.findInstructionImports?.(policy.controls)) ?? []);
  policy.readOnly.push(...resolveExisting(imports));

  const { session, network } = await (isolated ? openSession(project, true) : findSharedSession(project));
  const traffic = network.watch(approveHost);

  // An experiment's project is a copy, and what appears meanwhile in the real one is not its doing.
  const controls = isolated ? undefined : new ControlWatch(project, { ...policy, imports }, onWithdrawn);
  if (background && confirmControls) controls?.askFromNowOn(confirmControls);

  // Output that the caller takes through `onStdout` is missing from the result, and may name a refusal too.
  const stdout = createBoundedOutput(EXAMINED_BYTES);
  const onStdout =
    request.onStdout &&
    ((chunk: Buffer) => {
      stdout.push(chunk);
      request.onStdout?.(chunk);
    });

  let survivors: Survivors | undefined;
  try {
    const { env, withheld } = withholdSecrets(project, request.env);
    const confined = await session.confine({ ...request, env }, policy, wrapper);
    const result = await runProcess({ ...request, ...confined, onStdout });
    if (isolated) {
      await result.survivors?.end();
    } else if (result.survivors) {
      const closed = result.survivors.closed.then(() => controls?.withdraw()).finally(() => controls?.stop());
      survivors = { ...result.survivors, closed };
    }

    const failedOutput = result.code === 0 ? "" : stdout.text() + result.output;
    const refusedHosts = [...traffic.refused];
    const withdrawn = controls?.withdraw() ?? [];
    if (survivors && confirmControls) controls?.askFromNowOn(confirmControls);
    const blocked = explainRefusals({ policy, failedOutput, hosts: refusedHosts, withdrawn, variables: withheld });
    return { ...result, blocked, refusedHosts, survivors };
  } finally {
    if (!survivors) controls?.stop();
    traffic.stop();
    if (isolated) await session.close();
    else session.afterCommand?.();
  }
}

async function openSession(project: Project, throwaway: boolean) {
  const network = createNetwork(project);
  return { network, session: await (await loadBackend()).open(project, network, throwaway) };
}

async function findSharedSession(project: Project) {
  const key = JSON.stringify([project.stateDir, project.settings.sandbox, project.settings.shell]);
  const opening = shared.get(key) ?? openSession(project, false);
  shared.set(key, opening);
  const forget = () => shared.get(key) === opening && shared.delete(key);
  const opened = await opening.catch((error) => {
    forget();
    throw error;
  });
  if (opened.session.isAlive()) return opened;

  // Something has ended the session, so a new one takes its place.
  forget();
  await opened.session.close();
  return findSharedSession(project);
}

async function loadBackend(): Promise<Backend> {
  if (process.platform === "win32") return (await import("./windows.ts")).windows;
  if (process.platform === "darwin") return (await import("./macos.ts")).macos;
  return (await import("./linux.ts")).linux;
}
