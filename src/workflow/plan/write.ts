import { type Language, localize } from "../../core/language.ts";
import type { PlanCall } from "./arguments.ts";
import { m } from "./messages.ts";
import { hasContent } from "./parse.ts";

/** The document for a call of `kd_plan`. The user may edit it afterwards, so it is all that the gate reads. */
export function formatPlan(
  { summary, files, verify = "", kind = "", testsThatChange = [] }: PlanCall,
  language: Language,
) {
  const section = (heading: keyof typeof m.headings, rows: string[]) =>
    [`## ${localize(m.headings[heading], language)}`, "", ...rows].join("\n").trimEnd();
  const fileRows = files.map(({ path, why, delete: deleted, movedFrom }) => {
    const named = movedFrom ? `${quoted(movedFrom)} → ${quoted(path)}` : quoted(path);
    return bullet(deleted && !movedFrom ? `${named} ${localize(m.deleteMark, language)}` : named, why);
  });

  const testRows = testsThatChange.map((test) =>
    typeof test === "string" ? `- ${oneLine(test)}` : bullet(quoted(test.path), test.why),
  );
  const parts = [
    asProse(summary),
    section("files", fileRows),
    testRows.length > 0 && section("tests", testRows),
    kind.trim() && section("kind", [asProse(oneLine(kind))]),
    hasContent(verify.trim()) && section("verify", ["```", verify.trim(), "```"]),
  ];
  return parts.filter(Boolean).join("\n\n");
}

const oneLine = (text: string) => withoutCommentMarks(text.replace(/\s*\n\s*/g, " ").trim());
const quoted = (path: string) => `\`${oneLine(path)}\``;
const bullet = (named: string, why: string) => (why.trim() ? `- ${named} — ${oneLine(why)}` : `- ${named}`);
const withoutCommentMarks = (text: string) => text.replaceAll("<!--", "<! --");

/** The model's own words open no section, fence or comment. */
const asProse = (text: string) => withoutCommentMarks(text.trim()).replace(/^\s*(?=#|```|~~~)/gm, "\\");
