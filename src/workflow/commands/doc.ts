import { joinPhrases, localize } from "../../core/language.ts";
import { saveDocument } from "../model/document.ts";
import { requireCurrentRun, requireUnfinishedRun } from "../run/current.ts";
import { readRunDocument } from "../run/documents.ts";
import { runPath } from "../run/paths.ts";
import { type DocumentPhase, TEMPLATES } from "../run/templates.ts";
import type { KdHandler } from "./dispatch.ts";

const PHASE = new RegExp(`^(${Object.keys(TEMPLATES).join("|")})(?:\\s+|$)`);
// Only at either end, since the text may be about a flag of that name.
const REPLACE = /^--replace(?:\s+|$)|(?<=\s)--replace$/;

export const handleDoc: KdHandler = async (context, rest, turn) => {
  const words = rest.replace(REPLACE, "");
  const named = words.match(PHASE)?.[1] as DocumentPhase | undefined;
  const given = words.replace(PHASE, "");
  const text = unescapeLineBreaks(given.replace(REPLACE, "").trim());
  const replace = words !== rest || REPLACE.test(given);
  const run = await (text || replace ? requireUnfinishedRun : requireCurrentRun)(context);
  const phase = named ?? (run.phase === "done" ? "plan" : run.phase);
  if (text || replace) {
    const saved = await saveDocument(context, run, { phase, text, replace }, "user");
    return turn.report(saved.text, saved.data);
  }
  const path = runPath(context.project, run.id, `${phase}.md`);
  const content =
    (await readRunDocument(context.project, run.id, `${phase}.md`)) ||
    localize(TEMPLATES[phase], context.project.language);
  turn.report(joinPhrases([path, content.trimEnd()], "\n\n"), { path, content });
};

/** Line mode cannot take a line break, so there `\n` before a heading or a bullet stands for one; `src\new` is a path. */
const unescapeLineBreaks = (text: string) =>
  text.includes("\n")
    ? text
    : text.replace(/(?:\\n){1,3}(?=#+ |[-*] |`)|(?<=## ?(?:Files|Verify|Kind|批准文件|验证命令|类型))\\n/g, "\n");
