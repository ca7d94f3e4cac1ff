import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { Network } from "./network.ts";
import type { Policy } from "./policy.ts";

/** A program to start. */
export interface Launch {
  file: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

/** A program and its first arguments. It prepares the place where a command runs, then starts the rest. */
export type Wrapper = Pick<Launch, "file" | "args">;

/** How one operating system confines a program. */
export interface Backend {
  /** Why this machine has no sandbox and what to do about it, or undefined where it has one. */
  findObstacle(project: Project): Promise<Phrase | undefined>;
  /** What a `throwaway` session writes to caches is erased when it closes. */
  open(project: Project, network: Network, throwaway: boolean): Promise<SandboxSession>;
}

/** What the commands in one sandbox share: a temporary folder, caches and a loopback. */
export interface SandboxSession {
  /** The launch that runs `launch` under the policy. `wrapper` runs first, and the policy does not bind it. */
  confine(launch: Launch, policy: Policy, wrapper: Wrapper | undefined): Promise<Launch>;
  afterCommand?(): void;
  /** False once something has ended it, such as the user killing its process. */
  isAlive(): boolean;
  /** A session that is not closed ends with kcode. */
  close(): Promise<void>;
}

export const wrapLaunch = (launch: Launch, wrapper: Wrapper | undefined): Launch =>
  wrapper ? { ...launch, file: wrapper.file, args: [...wrapper.args, launch.file, ...launch.args] } : launch;
