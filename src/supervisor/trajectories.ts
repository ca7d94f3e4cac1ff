import { Failure } from "../core/failure.ts";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import { type SupervisedEvent, TOOL_KINDS } from "./event.ts";
import { m } from "./messages.ts";

/** One conversation to replay. */
export interface Trajectory {
  id: string;
  events: Iterable<SupervisedEvent>;
}

/** Reads one kind of file for `kcode replay`. It gives undefined for a file of another kind. */
export type TrajectoryReader = (path: string, text: string) => Trajectory[] | undefined;

/** JSON Lines of `{id, steps: [{tool, input, output, failed}]}`. Other fields are not read. */
export const readTrajectories: TrajectoryReader = (path, text) => {
  const lines = text.split("\n").flatMap((line, index) => (line.trim() ? [{ line, number: index + 1 }] : []));
  const startsWithTrajectory = getSteps(parseJson(lines[0]?.line ?? "")) !== undefined;
  if (!startsWithTrajectory) return undefined;

  return lines.map(({ line, number }) => {
    const record = parseJson(line);
    const steps = getSteps(record);
    if (!isRecord(record) || !steps?.every(isRecord)) throw new Failure("invalid_input", m.badTrajectory(path, number));
    return { id: toText(record.id ?? number), events: steps.map(toStepEvent) };
  });
};

function toStepEvent({ tool, input, output, failed }: Record<string, unknown>): SupervisedEvent {
  const kind = TOOL_KINDS.find((known) => known === tool) ?? "other";
  return { type: "step", step: { tool: kind, input: toText(input), output: toText(output), failed: failed === true } };
}

function getSteps(record: unknown): unknown[] | undefined {
  return isRecord(record) && Array.isArray(record.steps) ? record.steps : undefined;
}

function toText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
