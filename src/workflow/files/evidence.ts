import { joinPhrases, localize, mapPhrase, type Phrase } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Evidence } from "../../core/profile.ts";
import type { ToolCall } from "../../core/tool.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { withFact } from "../facts/answers.ts";
import { findLabel } from "../facts/labels.ts";
import { listWrittenByModel } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { getOwn, withLogEntry } from "../run/run.ts";
import { withEvidenceFile } from "./evidence-files.ts";
import { m } from "./messages.ts";

/** Checks and builds are about the model's own files. These kinds say what is true of the world outside them. */
const INDEPENDENT: readonly Evidence["kind"][] = ["data-source", "sdk-signature", "config"];
const MAX_ENTRIES = 100;

/** Stores what a tool found out, and gives a line that says where, or why not. */
export async function storeEvidence(
  context: WorkflowContext,
  call: ToolCall,
  evidence: Evidence,
): Promise<{ stored: boolean; words: Phrase }> {
  const tool = call.tool.name;
  const { content, facts = {}, kind, file, passed, subjects, inputs } = evidence;
  const unchecked = evidence.unchecked?.map((gap) => mapPhrase(gap, (text) => context.project.redactor.mask(text)));
  const about = { kind, file, passed, subjects, inputs, unchecked };
  const independent = INDEPENDENT.includes(kind);
  const [forged] = independent ? await listWrittenByModel(context, inputs) : [];
  if (forged) return { stored: false, words: await refuse(context, call, kind, forged) };
  const snapshots = await openSnapshots(context.project);
  await context.store.update(async (stored) => {
    const copy = await snapshots.add(context.project.redactor.mask(localize(content, context.project.language)));
    // Look-ups add up, while a check or a build replaces the one before.
    const stays = (old: Run["evidence"][number]) =>
      old.file !== file || (independent && old.subjects.some((subject) => !subjects.includes(subject)));
    const entries = [...stored.evidence.filter(stays), { ...about, tool, at: Date.now(), copy }].slice(-MAX_ENTRIES);
    const sharing = entries.filter((entry) => entry.file === file);
    const texts = sharing.map((entry) => String(snapshots.readAdded(entry.copy) ?? ""));
    const text = file.endsWith(".json") && texts.length > 1 ? `[\n${texts.join(",\n")}\n]` : texts.join("\n\n");
    const refused = stored.refused.filter((old) => old.kind !== kind);
    let run = await withEvidenceFile(context, { ...stored, evidence: entries, refused }, file, text);
    for (const [name, value] of passed ? Object.entries(facts) : []) {
      const label = findLabel(context.products.labels, name)?.label;
      if (label && !getOwn(run.facts, label)) run = withFact(run, label, context.project.redactor.mask(value), tool);
    }
    return withLogEntry(run, "kcode", m.evidenceLog(tool, file));
  });
  return { stored: true, words: m.evidenceStored(file) };
}

/** The user does not read the model's tool results, so they are told, once for each file, and the gate keeps saying it. */
async function refuse(
  context: WorkflowContext,
  { origin }: ToolCall,
  kind: Evidence["kind"],
  input: string,
): Promise<Phrase> {
  const path = toProjectPath(context.project.dir, input);
  const words = joinPhrases([
    m.modelsOwnInput(path),
    context.session.inBackgroundSince !== undefined && m.stopBackgroundFirst,
  ]);
  let known = false;
  await context.store.update((stored) => {
    const others = stored.refused.filter((old) => old.path !== path);
    known = others.length < stored.refused.length;
    return withLogEntry({ ...stored, refused: [...others, { kind, path }].slice(-MAX_ENTRIES) }, "kcode", words);
  });
  if (!known && origin !== "user") context.emit({ type: "notice", level: "warning", message: words });
  return words;
}
