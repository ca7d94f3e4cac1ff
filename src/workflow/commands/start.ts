import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { createId } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import { whileCopyingProject } from "../files/snapshot.ts";
import { m as gate } from "../gates/messages.ts";
import { findReasonForNormalMode } from "../gates/normal-mode.ts";
import { type Requirement, readRequirement } from "../requirement/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import { writeMissingTemplates, writeRunDocument } from "../run/documents.ts";
import { formatLocalTime } from "../run/format.ts";
import { chooseProfile, GENERIC_PROFILE, listProfiles } from "../run/products.ts";
import { PHASES_BY_MODE, type Run } from "../run/record.ts";
import { createRun, isUnfinished, withLogEntry } from "../run/run.ts";
import { letModelWork } from "./flow.ts";
import { m } from "./messages.ts";
import { askForMissingInputs } from "./missing-inputs.ts";
import type { StartOptions } from "./options.ts";

/** `/kd REQUIREMENT`: stores a new run, makes it the current one, and sets the model to work on it. */
export async function startRun(context: WorkflowContext, options: StartOptions, turn: Turn): Promise<void> {
  if (!options.text) throw new Failure("invalid_call", m.noRequirement);
  const requirement = await readRequirement(context.project, options.text, turn.signal);
  if (requirement.path) turn.dropAttachment?.(requirement.path);

  const date = formatLocalTime(Date.now()).slice(0, 10).replaceAll("-", "");
  const id = `${date}-${createId().slice(0, 6)}`;
  // A damaged run must not stand in the way of a new one.
  const [current] = await Promise.allSettled([context.store.current()]);
  const earlier = current.status === "fulfilled" && current.value;
  const { run, forced } = await prepareRun(context, id, requirement, options, turn.signal);
  await writeRunDocument(context.project, id, "requirement.md", `${run.requirement}\n`);
  await writeMissingTemplates(context.project, id, PHASES_BY_MODE[run.mode]);
  await context.store.choose(run);

  const notices = [
    m.started(run),
    forced && gate.forced(forced),
    requirement.notice,
    earlier && isUnfinished(earlier) && m.setAside(earlier.id),
  ];
  for (const message of notices) if (message) context.emit({ type: "notice", level: "info", message });
  await askForMissingInputs(context, turn.signal);
  const task = { text: "Work on the requirement below.", needsModel: true };
  await whileCopyingProject(context, run, () => letModelWork(context, turn, task));
}

/** A new run, with the product that was named, or that the requirement and the checkout show. */
export async function prepareRun(
  context: WorkflowContext,
  id: string,
  { text: requirement, source }: Requirement,
  options: Omit<StartOptions, "text">,
  signal: AbortSignal,
): Promise<{ run: Run; forced: Phrase | undefined }> {
  const { products } = context;
  const candidates = options.product ? [] : await products.detect(requirement);
  const reasonForNormal = findReasonForNormalMode({ requirement });
  const chooseMode = (product: string | null) =>
    options.mode ?? chooseProfile(products, { product, candidates }).defaultMode;

  let product: string | null = options.product?.id ?? candidates[0] ?? GENERIC_PROFILE.id;
  if (candidates.length > 1) {
    // Only normal mode needs to know which it is, so a quick run starts without the question.
    const isNormal = chooseMode(null) === "normal" || reasonForNormal !== undefined;
    product = isNormal ? await askProduct(context, candidates, signal) : null;
  }

  const wanted = chooseMode(product);
  const forced = wanted === "quick" ? reasonForNormal : undefined;
  const mode = forced ? "normal" : wanted;
  const run = createRun({ id, requirement, source, product, candidates, version: options.version, mode });
  return { run: withLogEntry(run, "user", m.started(run)), forced };
}

async function askProduct(
  { ask, products }: WorkflowContext,
  candidates: string[],
  signal: AbortSignal,
): Promise<string | null> {
  const options = listProfiles(products)
    .filter(({ id }) => candidates.includes(id))
    .map(({ id, title }) => ({ value: id, label: title }));
  const [chosen] = (await ask?.({ title: m.whichProduct, options }, signal)) ?? [];
  signal.throwIfAborted();
  return candidates.find((id) => id === chosen) ?? null;
}
