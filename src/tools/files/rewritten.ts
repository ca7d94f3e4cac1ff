import { sha256 } from "../../core/hash.ts";
import { shortenWithCount } from "../../core/shorten.ts";
import { readText } from "../../core/text.ts";
import type { Caller } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { makeReadKey, type ToolState } from "../state.ts";
import { buildUnifiedDiff } from "./diff.ts";
import { countLineEnds } from "./lines.ts";
import { maskFile } from "./view.ts";

const MAX_DIFF_CHARS = 8000;

/**
 * Remembers a file that the caller has just written, before a hook such as a formatter runs. The function that it gives
 * tells the model what has changed since, and counts that as read.
 */
export async function watchForRewrite({ project, fileReads: marks }: ToolState, path: string, caller: Caller) {
  const { real } = await locate(project.dir, path);
  const key = makeReadKey(caller, real);
  // A file that has gone, or is no longer text, is reported at the next edit.
  const read = () => readText(real, undefined, project.settings.encoding).catch(() => undefined);
  const show = (text: string) => maskFile(text, project.redactor, path).text;
  const before = await read();

  return async (): Promise<string | undefined> => {
    const [after, mark] = [await read(), marks.get(key)];
    if (!before || !after || mark?.hash !== sha256(before.bytes) || after.bytes.equals(before.bytes)) return undefined;
    // Lines have moved, so where some were unseen, any may be.
    const unseen = mark.unseen.length > 0 ? [{ first: 1, last: countLineEnds(after.text) + 1 }] : [];
    marks.set(key, { hash: sha256(after.bytes), unseen });
    const { diff } = buildUnifiedDiff(path, show(before.text), show(after.text));
    return `A hook then rewrote ${path}. There is no need to read it again:\n${shortenWithCount(diff, MAX_DIFF_CHARS)}`;
  };
}
