import { Failure } from "../../core/failure.ts";
import type { ChangedFile } from "../../core/profile.ts";
import type { KingdeeContext } from "../module.ts";
import { FORM } from "../profile/labels.ts";
import type { ProgressContext } from "../sdk/files.ts";
import { type CheckReport, checkFiles } from "./checker.ts";
import type { CheckJob } from "./job.ts";
import { detectCodeLanguage, isPluginCode, MAX_SOURCE_BYTES } from "./languages.ts";
import { m } from "./messages.ts";

/** Checks the changed lines of those files that are plugin code. */
export async function checkChanges(
  files: readonly ChangedFile[],
  context: KingdeeContext,
  { signal, progress }: ProgressContext,
): Promise<CheckReport> {
  const { family } = await context.target();
  const jobs = files.flatMap(({ path, before, after: text }): CheckJob | [] => {
    const language = detectCodeLanguage(path);
    if (!language || text === undefined || !isPluginCode(language, text, family)) return [];
    const read = async () => {
      if (text.length > MAX_SOURCE_BYTES) throw new Failure("invalid_input", m.tooLarge);
      return { text, before };
    };
    return { path, language, read };
  });
  return checkFiles(jobs, context.project, { signal, progress, formHint: (await context.facts())[FORM] });
}
