import { composeText, joinPhrases, type Phrase } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { RunUnderCheck } from "../../core/profile.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { FORM } from "../profile/labels.ts";

import { type Form, formatFormTitle, listSourceFiles } from "./form.ts";
import { type Lookup, openLookup } from "./lookup.ts";
import { m } from "./messages.ts";
import { findNewPlugins } from "./new-plugins.ts";
import { describePlace } from "./show.ts";

/** For the delivery report: whether the parsed metadata registers each plugin that the run added. */
export async function reportRegistrations(folders: ProjectFolders, run: RunUnderCheck): Promise<Phrase | undefined> {
  const plugins = await findNewPlugins(await run.changes());
  if (!plugins.length) return undefined;
  const lookup = await openLookup(folders);
  try {
    const words = (run.facts[FORM] ?? "").split(/[^\p{L}\p{N}_-]+/u).filter(Boolean);
    const targets = words.map((word) => lookup.named(word)).find((forms) => forms.length) ?? [];
    const involved = [...targets, ...plugins.flatMap(({ key }) => lookup.registrations(key).map(({ form }) => form))];
    const changed = lookup.changedSources(involved);
    const edited = listSourceFiles(involved)
      .map((file) => toProjectPath(folders.dir, file))
      .filter((path) => run.planned.includes(path));
    return joinPhrases([
      m.registrationTitle,
      ...plugins.map(({ label, key }) =>
        composeText((t) => `- \`${label}\`: ${t(describeRegistration(key, targets, lookup))}`),
      ),
      changed.length > 0 && m.sourcesChanged(changed),
      edited.length > 0 && m.sourcesInPlan(edited),
    ]);
  } finally {
    lookup.close();
  }
}

function describeRegistration(key: string, targets: readonly Form[], lookup: Lookup): Phrase {
  const listRegistrations = (form: Form) =>
    form.plugins
      .filter((plugin) => plugin.className === key || plugin.script === key)
      .map((plugin) => m.registeredOn(formatFormTitle(form), describePlace(plugin)));
  const here = targets.flatMap(listRegistrations);
  if (here.length) return joinPhrases(here, " ");
  const elsewhere = [...new Set(lookup.registrations(key).map(({ form }) => form))].flatMap(listRegistrations);
  // An endpoint's answer lists no plugins.
  const [target] = targets.filter(({ roughTables }) => !roughTables);
  if (!target) return elsewhere.length ? joinPhrases(elsewhere, " ") : m.registrationUnknown;
  const sources = target.sources.map(({ label }) => label).join(", ");
  return joinPhrases(
    [m.notRegistered(formatFormTitle(target), sources), !target.hasLayout && m.layoutNotParsed, ...elsewhere],
    " ",
  );
}
