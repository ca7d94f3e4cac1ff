// The events of a conversation, in the one form that the supervisor reads. Each agent, kcode too, has an adapter for it.
import { isRecord } from "../core/schema.ts";

export const TOOL_KINDS = ["bash", "read", "edit", "write", "other"] as const;

/** One tool call and what came of it. */
export interface AgentStep {
  /** `read` is anything that only looks, searches included. An edit made through the shell is `bash`. */
  tool: (typeof TOOL_KINDS)[number];
  /** The command, or else the tool's name and its arguments. It must not hold a call's id. */
  input: string;
  output: string;
  failed: boolean;
  /** Whether the project's files really changed. Only kcode's own steps know; for others it is guessed from `input`. */
  changedFiles?: boolean;
  /** The call without its contents, such as "edit src/Order.java". Absent where `input` will do. */
  label?: string;
}

export type SupervisedEvent =
  /** What a person typed, and never what a program injected. */
  | { type: "user"; text: string }
  /** What the agent said, without its reasoning. */
  | { type: "answer"; text: string }
  | { type: "step"; step: AgentStep }
  /** The agent has stopped and waits for the user. */
  | { type: "end" };

/** The agents' names for their tools. */
const KINDS_BY_NAME: [RegExp, AgentStep["tool"]][] = [
  [/^(?:bash|powershell|shell)$/i, "bash"],
  [/^(?:read\w*|grep|glob|find|ls|kd_(?:anchor_read|search|lessons))$/i, "read"],
  [/^(?:(?:multi|notebook)?edit|apply_patch)$/i, "edit"],
  [/^write$/i, "write"],
];

export function createStepEvent(
  name: string,
  args: unknown,
  output: string,
  failed: boolean,
): { type: "step"; step: AgentStep } {
  const tool = KINDS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? "other";
  const command = tool === "bash" && isRecord(args) && typeof args.command === "string" ? args.command : "";
  const input = command || `${name} ${JSON.stringify(args ?? {})}`;
  return { type: "step", step: { tool, input, output, failed } };
}
