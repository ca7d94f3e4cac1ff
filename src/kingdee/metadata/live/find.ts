import { Failure } from "../../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../../core/language.ts";
import type { ProjectFolders } from "../../../core/project-folders.ts";
import { openCatalogue, storeDesigns } from "../catalogue.ts";
import type { Design } from "../design.ts";
import { NO_DESIGNS, withDesigns } from "../design-set.ts";
import type { Form } from "../form.ts";
import { openLookup } from "../lookup.ts";
import { resolveForm } from "../resolve.ts";
import { m } from "./messages.ts";
import type { Candidate, LiveSources } from "./source.ts";

/** `failures` are those of the sources that could not be asked first. */
export type FormSearchResult = { name: string; failures: Failure[] } & (
  | { form: Form; from: Phrase; changed: string[] }
  | { candidates: Candidate[] }
);

const MOST_CANDIDATES = 30;

/** Asks each running system, then the catalogue. The first system that answers counts, even where it has no such form. */
export async function findForm(
  folders: ProjectFolders,
  { family, live, obstacle }: LiveSources,
  name: string,
  signal: AbortSignal,
): Promise<FormSearchResult> {
  const failures = obstacle ? [obstacle] : [];
  for (const source of live) {
    const answer = await source.ask(name, signal).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      failures.push(error);
    });
    if (!answer) continue;
    if ("candidates" in answer) return { name, failures, candidates: answer.candidates.slice(0, MOST_CANDIDATES) };
    await storeAnswer(folders, answer.designs);
    const form = resolveForm(withDesigns(NO_DESIGNS, answer.designs), { family, id: answer.id });
    return { name, failures, form, from: source.label, changed: [] };
  }

  const lookup = await openLookup(folders);
  try {
    const named = lookup.named(name, family);
    const [form] = named;
    if (form && named.length === 1) {
      const from = joinPhrases([m.catalogue(form.sources.map(({ label }) => label)), m.notFromTheSystem]);
      return { name, failures, form, from, changed: lookup.changedSources([form]) };
    }
    const similar = form ? named : lookup.search(name, MOST_CANDIDATES, family);
    return {
      name,
      failures,
      candidates: similar.map(({ formId, id, name }) => ({ formId: formId ?? id, formName: name })),
    };
  } finally {
    lookup.close();
  }
}

/** Stores the designs. An extension that the system gave before and no longer gives was deleted there, and is dropped. */
async function storeAnswer(folders: ProjectFolders, designs: readonly Design[]): Promise<void> {
  const catalogue = await openCatalogue(folders);
  const given = new Set(designs.map(({ id }) => id));
  const obsolete = designs
    .filter(({ part }) => part === "entity")
    .flatMap(({ id }) => catalogue.find("extends", id).flatMap(catalogue.parts))
    .filter(({ id, source }) => !source.file && !given.has(id));
  catalogue.close();
  await storeDesigns(folders, designs, { obsolete });
}
