import { joinPhrases } from "../../core/language.ts";
import { describeChanges, listChanges } from "../files/changes.ts";
import { requireCurrentRun } from "../run/current.ts";
import { readRunDocument } from "../run/documents.ts";
import { DELIVERY_FILES } from "../run/summary.ts";
import { m } from "./messages.ts";
import { parseTypedPath } from "./options.ts";
import type { KdHandler } from "./table.ts";

/** The run's change so far or, once it is finished, as it was delivered. A path narrows it to a file or a folder. */
export const handleDiff: KdHandler = async (context, typed, turn) => {
  const { project } = context;
  const run = await requireCurrentRun(context);
  if (run.phase === "done" && !run.delivery) {
    // An earlier release delivered it, and kept only this.
    const text = project.redactor.mask(await readRunDocument(project, run.id, DELIVERY_FILES.patch));
    return turn.report(text || m.nothingChanged, { files: [], diff: text });
  }

  const below = typed && parseTypedPath(project.dir, typed);
  const changes = (run.delivery?.files ?? listChanges(project, run)).filter(
    ({ path }) => !below || `${path}/`.startsWith(`${below}/`),
  );
  const shown = await describeChanges(project, changes);
  const text = shown.map((change) => change.diff).join("");
  const files = shown.map(({ path, added, removed }) => ({ path, added, removed }));
  turn.report(joinPhrases([text.trimEnd() || m.nothingChanged]), { files, diff: text });
};
