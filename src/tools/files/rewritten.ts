import { sha256 } from "../../core/hash.ts";
import { shortenWithCount } from "../../core/shorten.ts";
import { readText } from "../../core/text.ts";
import type { Caller } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import type { ToolState } from "../state.ts";
import { buildUnifiedDiff } from "./diff.ts";
import { countLineEnds } from "./lines.ts";
import { maskFile } from "./masked-file.ts";

const MAX_DIFF_CHARS = 8000;

/**
 * Remembers a file that the caller has just written, before a hook such as a formatter runs. The function that it gives
 * tells the model what has changed since, and counts that as read.
 */
export async function watchForRewrite({ project, fileReads }: ToolState, path: string, caller: Caller) {
  const { real } = await locate(project.dir, path);

  // A file that has gone, or is no longer text, is reported at the next edit.
  const read = () => readText(real, undefined, project.settings.encoding).catch(() => undefined);
  const show = (text: string) => maskFile(text, project.redactor, path).text;
  const before = await read();

  return async (): Promise<string | undefined> => {
    const after = await read();
    if (!before || !after || after.bytes.equals(before.bytes)) return undefined;
    const known = fileReads.findLatest(caller, real);
    if (known?.hash !== sha256(before.bytes)) return undefined;

    // The hook has moved lines. So if the model had not seen some, it is no longer known which those are.
    const unseen = known.unseen.length > 0 ? [{ first: 1, last: countLineEnds(after.text) + 1 }] : [];
    fileReads.noteWrite(caller, real, { hash: sha256(after.bytes), unseen });

    const { diff } = buildUnifiedDiff(path, show(before.text), show(after.text));
    return `A hook then rewrote ${path}. There is no need to read it again:\n${shortenWithCount(diff, MAX_DIFF_CHARS)}`;
  };
}
