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
  const lines = text.split("\n").flatMap((line, index) => (line.trim() ? { line, number: index + 1 } : []));
  if (!getSteps(parseJson(lines[0]?.line ?? ""))) return undefined;
  return lines.map(({ line, number }) => {
    const record = parseJson(line);
    const steps = getSteps(record);
    if (!isRecord(record) || !steps?.every(isRecord)) throw new Failure("invalid_input", m.badTrajectory(path, number));
    const events = steps.map(({ tool, input, output, failed }): SupervisedEvent => {
      const kind = TOOL_KINDS.find((known) => known === tool) ?? "other";
      return {
        type: "step",
        step: { tool: kind, input: toText(input), output: toText(output), failed: failed === true },
      };
    });
    return { id: toText(record.id ?? number), events };
  });
};

const getSteps = (record: unknown): unknown[] | undefined =>
  isRecord(record) && Array.isArray(record.steps) ? record.steps : undefined;

const toText = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? ""));
