import type { Project } from "../../core/project.ts";

export type HostApproval = (host: string, port: number) => Promise<boolean>;

/** Decides which hosts the commands of one session may reach. */
export interface Network {
  /** `sandbox.domains`. */
  domains: readonly string[];
  /** Decides on a host that `domains` does not list, and remembers a refusal for the commands that are running. */
  approveUnlisted: HostApproval;
  /** Lasts as long as one command. */
  watch(approve: HostApproval | undefined): { refused: ReadonlySet<string>; stop(): void };
}

export function createNetwork({ settings }: Project): Network {
  const commands = new Set<{ approve: HostApproval | undefined; refused: Set<string> }>();
  return {
    domains: settings.sandbox?.domains ?? [],
    async approveUnlisted(host, port) {
      for (const { approve } of commands) if (await approve?.(host, port)) return true;
      for (const { refused } of commands) refused.add(`${host}:${port}`);
      return false;
    },
    watch(approve) {
      const command = { approve, refused: new Set<string>() };
      commands.add(command);
      return { refused: command.refused, stop: () => commands.delete(command) };
    },
  };
}
