// The files in a run's folder that people read and edit. Nothing in them is believed as state.
import { mkdir } from "node:fs/promises";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, ifMissing } from "../../core/failure.ts";
import { localize } from "../../core/language.ts";
import type { Phase } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import { readText } from "../../core/text.ts";
import { m } from "./messages.ts";
import { runPath } from "./paths.ts";
import { type DocumentPhase, extractWrittenText, TEMPLATES } from "./templates.ts";

const MAX_DOCUMENT_BYTES = 1024 * 1024;

/** Empty where there is none. */
export async function readRunDocument(project: Project, id: string, name: string): Promise<string> {
  const file = await readText(runPath(project, id, name), MAX_DOCUMENT_BYTES).catch(ifMissing);
  return file?.text.replaceAll("\r\n", "\n") ?? "";
}

/** Only its owner can read it. */
export async function writeRunDocument(project: Project, id: string, name: string, data: string | Uint8Array) {
  await mkdir(runPath(project, id), { recursive: true, mode: 0o700 });
  await writeAtomic(runPath(project, id, name), data, 0o600);
}

/** What each phase's document has beyond its template. */
export async function readPhaseDocuments(project: Project, id: string): Promise<Record<DocumentPhase, string>> {
  const read = async (phase: DocumentPhase) => [
    phase,
    extractWrittenText(phase, await readRunDocument(project, id, `${phase}.md`)),
  ];
  return Object.fromEntries(await Promise.all((Object.keys(TEMPLATES) as DocumentPhase[]).map(read)));
}

/** Adds to a phase's document. The first text takes the template's place. */
export async function addToDocument(project: Project, id: string, phase: DocumentPhase, text: string, replace = false) {
  const earlier = replace ? "" : await readRunDocument(project, id, `${phase}.md`);
  const whole = `${extractWrittenText(phase, earlier) ? `${earlier.trimEnd()}\n\n` : ""}${project.redactor.mask(text).trim()}\n`;
  if (Buffer.byteLength(whole) > MAX_DOCUMENT_BYTES) throw new Failure("invalid_input", m.documentTooLong(phase));
  await writeRunDocument(project, id, `${phase}.md`, whole);
}

export async function writeMissingTemplates(project: Project, id: string, phases: readonly Phase[]): Promise<void> {
  for (const phase of phases) {
    if (phase === "done" || (await readRunDocument(project, id, `${phase}.md`))) continue;
    await writeRunDocument(project, id, `${phase}.md`, localize(TEMPLATES[phase], project.language));
  }
}
