import { statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import { isSecretsFile } from "../../../core/paths.ts";
import { isWithheldByRule } from "../../../core/setup/withheld.ts";
import { toAbsolutePath } from "../../../workspace/locate.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import { m } from "../messages.ts";
import type { SearchContext } from "../result.ts";

export interface NoteFile {
  /** Its path below its notes folder. */
  name: string;
  /** Changes with the file, even where a copy keeps its size and date. */
  stamp: string;
}

const MAX_NOTES = 20_000;

/** The notes in the folders of `kingdee.notes`, by absolute path. */
export async function listNoteFiles({
  project,
  call: { signal },
  remarks,
}: SearchContext): Promise<Map<string, NoteFile>> {
  const files = new Map<string, NoteFile>();
  for (const spelt of project.settings.kingdee?.notes ?? []) {
    const folder = toAbsolutePath(project.dir, spelt);
    if (!(await stat(folder).catch(ifMissing))?.isDirectory()) {
      remarks.push(m.noNotesFolder(folder));
      continue;
    }
    const names = await listFiles(folder, { signal, extensions: [".md", ".markdown", ".txt"] });
    if (names.length > MAX_NOTES) {
      remarks.push(m.tooManyNotes(folder, MAX_NOTES));
      continue;
    }
    for (const name of names) {
      const path = join(folder, name);
      if (isSecretsFile(path) || isWithheldByRule(project, path)) continue;
      const info = statSync(path, { throwIfNoEntry: false });
      if (info) files.set(path, { name, stamp: `${info.size} ${info.mtimeMs} ${info.ctimeMs}` });
    }
  }
  return files;
}
