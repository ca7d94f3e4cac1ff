import { rm } from "node:fs/promises";
import type { Project } from "../../core/project.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { arr, obj, str } from "../../core/schema.ts";
import { DEFAULTS } from "../../core/settings/schema.ts";
import { getInputHistoryPath } from "./path.ts";

const MAX_INPUTS = 100;
/** A longer input is mostly a paste, which nobody wants back in the editor. */
const MAX_LENGTH = 4000;
const DAY_MS = 24 * 60 * 60 * 1000;

const FORMAT = { version: 1, schema: obj({ inputs: arr(obj({ text: str(), at: str(), conversation: str() })) }) };

interface StoredInput {
  text: string;
  at: string;
  conversation: string;
}

/** The oldest first, without those that have expired. */
export async function readInputs(project: Project): Promise<StoredInput[]> {
  const { inputs = [] } = (await readRecord(getInputHistoryPath(project), FORMAT)) ?? {};
  const oldest = Date.now() - (project.settings.history?.days ?? DEFAULTS.historyDays) * DAY_MS;
  return inputs.filter(({ at }) => Date.parse(at) >= oldest);
}

/** The file is read again each time, since another terminal may have added to it. */
export async function addInput(project: Project, conversation: string, typed: string): Promise<void> {
  if (typed.length > MAX_LENGTH || !typed.trim()) return;
  const text = project.redactor.mask(typed);
  const others = (await readInputs(project)).filter((input) => input.text !== text);
  await writeInputs(project, [...others, { text, at: new Date().toISOString(), conversation }].slice(-MAX_INPUTS));
}

export async function eraseInputs(project: Project, conversation: string): Promise<void> {
  const others = (await readInputs(project)).filter((input) => input.conversation !== conversation);
  await writeInputs(project, others);
}

function writeInputs(project: Project, inputs: StoredInput[]): Promise<void> {
  const path = getInputHistoryPath(project);
  return inputs.length ? writeRecord(path, FORMAT, { inputs }) : rm(path, { force: true });
}
