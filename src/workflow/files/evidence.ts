// Stores what a product's tool found out, such as a form's metadata, as evidence of the run.

import { joinPhrases, localize, mapPhrase, type Phrase } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Evidence } from "../../core/profile.ts";
import { maskData } from "../../core/redact.ts";
import type { ToolCall } from "../../core/tool.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { withFact, withNamedFacts } from "../facts/answers.ts";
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

type EvidenceEntry = Run["evidence"][number];

/** Stores what a tool found out, and gives a line that says where, or why not. */
export async function storeEvidence(
  context: WorkflowContext,
  call: ToolCall,
  evidence: Evidence,
): Promise<{ stored: boolean; words: Phrase }> {
  const { project, store } = context;
  const { content, kind, file, passed, subjects, inputs } = evidence;
  const [forged] = INDEPENDENT.includes(kind) ? await listWrittenByModel(context, inputs) : [];
  if (forged) return { stored: false, words: await refuseEvidence(context, call, kind, forged) };

  const tool = call.tool.name;
  const mask = (text: string) => project.redactor.mask(text);
  const unchecked = evidence.unchecked?.map((gap) => mapPhrase(gap, mask));
  const factChoices = passed ? maskData(project.redactor, evidence.factChoices) : undefined;
  const snapshots = await openSnapshots(project);
  await store.update(async (stored) => {
    const copy = await snapshots.add(mask(localize(content, project.language)));
    const entry = { kind, file, passed, subjects, inputs, unchecked, factChoices, tool, at: Date.now(), copy };
    const entries = [...stored.evidence.filter((old) => !isReplacedBy(old, entry)), entry].slice(-MAX_ENTRIES);
    const refused = stored.refused.filter((old) => old.kind !== kind);

    // Several look-ups can share one file under evidence/.
    const texts = entries
      .filter((other) => other.file === file)
      .map(({ copy }) => String(snapshots.readAdded(copy) ?? ""));
    const text = file.endsWith(".json") && texts.length > 1 ? `[\n${texts.join(",\n")}\n]` : texts.join("\n\n");
    let run = await withEvidenceFile(context, { ...stored, evidence: entries, refused }, file, text);
    if (passed) run = withSettledFacts(context, run, evidence, tool);
    return withLogEntry(run, "kcode", m.evidenceLog(tool, file));
  });
  return { stored: true, words: m.evidenceStored(file) };
}

/** A check or a build replaces the one before. Look-ups add up, unless the new one covers every subject of the old. */
function isReplacedBy(old: EvidenceEntry, entry: EvidenceEntry): boolean {
  if (old.file !== entry.file) return false;
  return !INDEPENDENT.includes(entry.kind) || old.subjects.every((subject) => entry.subjects.includes(subject));
}

/** A fact that the run already has is never replaced. */
function withSettledFacts({ project, products }: WorkflowContext, stored: Run, evidence: Evidence, tool: string): Run {
  let run = stored;
  for (const [name, value] of Object.entries(evidence.facts ?? {})) {
    const label = findLabel(products.labels, name)?.label;
    if (label && !getOwn(run.facts, label)) run = withFact(run, label, project.redactor.mask(value), tool);
  }
  return withNamedFacts(run);
}

/**
 * The user does not read the model's tool results, so they are told, once for each file, and the gate keeps saying it.
 */
async function refuseEvidence(
  context: WorkflowContext,
  { origin }: ToolCall,
  kind: Evidence["kind"],
  input: string,
): Promise<Phrase> {
  const path = toProjectPath(context.project.dir, input);
  const words = joinPhrases([
    m.modelsOwnInput(path, context.products.buildTool),
    context.session.inBackgroundSince !== undefined && m.stopBackgroundFirst,
  ]);

  let wasRefusedBefore = false;
  await context.store.update((stored) => {
    const others = stored.refused.filter((old) => old.path !== path);
    wasRefusedBefore = others.length < stored.refused.length;
    return withLogEntry({ ...stored, refused: [...others, { kind, path }].slice(-MAX_ENTRIES) }, "kcode", words);
  });
  if (!wasRefusedBefore && origin !== "user") context.emit({ type: "notice", level: "warning", message: words });
  return words;
}
