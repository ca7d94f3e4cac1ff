import { joinPhrases, localize } from "../../core/language.ts";
import { saveDocument } from "../model/document.ts";
import { requireCurrentRun, requireUnfinishedRun } from "../run/current.ts";
import { readRunDocument } from "../run/documents.ts";
import { runPath } from "../run/paths.ts";
import { type DocumentPhase, TEMPLATES } from "../run/templates.ts";
import type { KdHandler } from "./table.ts";

const PHASE = new RegExp(`^(${Object.keys(TEMPLATES).join("|")})(?:\\s+|$)`);
// Only at either end, since the text may be about a flag of that name.
const REPLACE = /^--replace(?:\s+|$)|(?<=\s)--replace$/;

/** `/kd doc [PHASE] [TEXT] [--replace]` writes the text, or with no text shows the document. */
export const handleDoc: KdHandler = async (context, rest, turn) => {
  const { project } = context;
  const { named, text, replace } = parseDocArguments(rest);
  const writes = text !== "" || replace;
  const run = writes ? await requireUnfinishedRun(context) : await requireCurrentRun(context);
  const phase = named ?? (run.phase === "done" ? "plan" : run.phase);
  if (writes) {
    const saved = await saveDocument(context, run, { phase, text, replace }, "user");
    return turn.report(saved.text, saved.data);
  }

  const path = runPath(project, run.id, `${phase}.md`);
  const content =
    (await readRunDocument(project, run.id, `${phase}.md`)) || localize(TEMPLATES[phase], project.language);
  turn.report(joinPhrases([path, content.trimEnd()], "\n\n"), { path, content });
};

/** `--replace` may stand before the phase, after it, or at the end. */
function parseDocArguments(rest: string) {
  const withoutFlag = rest.replace(REPLACE, "");
  const afterPhase = withoutFlag.replace(PHASE, "");
  return {
    named: withoutFlag.match(PHASE)?.[1] as DocumentPhase | undefined,
    text: unescapeLineBreaks(afterPhase.replace(REPLACE, "").trim()),
    replace: withoutFlag !== rest || REPLACE.test(afterPhase),
  };
}

/**
 * Line mode cannot take a line break, so a typed `\n` stands for one before a heading or a bullet, or after a heading
 * of the plan. In `src\new` it stays as it is.
 */
const unescapeLineBreaks = (text: string) =>
  text.includes("\n")
    ? text
    : text.replace(/(?:\\n){1,3}(?=#+ |[-*] |`)|(?<=## ?(?:Files|Verify|Kind|批准文件|验证命令|类型))\\n/g, "\n");
