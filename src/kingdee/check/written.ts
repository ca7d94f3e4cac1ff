import { ifMissing, toFailure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { readText } from "../../core/text.ts";
import type { ToolCall, ToolResult } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { describeFindings, describeRuleGaps } from "../findings/text.ts";
import type { SubjectContext } from "../subject.ts";
import { checkChanges } from "./changes.ts";
import { m } from "./messages.ts";

const MOST_FINDINGS = 15;

/** Lets a write go ahead, and adds the findings on the lines that it changed to its result. */
export async function checkWritten(
  spelt: string,
  context: SubjectContext & { toldGaps: Set<string> },
  call: ToolCall,
  next: (call: ToolCall) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { real, path } = await locate(context.project.dir, spelt);
  const read = async () => (await readText(real).catch(ifMissing))?.text;
  // The write itself says what is wrong with a file that cannot be read.
  const before = await read().catch(() => undefined);
  const result = await next(call);
  if (!result.changed?.length) return result;

  let remarks: Phrase[];
  let summary = result.summary;
  try {
    const {
      findings,
      unchecked,
      uncheckedRules = [],
    } = await checkChanges([{ path, before, after: await read() }], context, call);
    remarks = unchecked.map(({ reason }) => m.notChecked(path, reason));
    if (findings.length > 0) {
      remarks.push(m.onNewLines, describeFindings(findings, MOST_FINDINGS));
      summary = joinPhrases([summary, m.findingCount(findings.length)], " · ");
    }
    // What is lacking seldom changes between writes, so each gap is told once.
    const gaps = describeRuleGaps(uncheckedRules).filter((gap) => !context.toldGaps.has(localize(gap, "en")));
    for (const gap of gaps) context.toldGaps.add(localize(gap, "en"));
    if (gaps.length > 0) remarks.push(m.gapsOnNewLines, ...gaps);
  } catch (error) {
    // The file is written, and the result must say so whatever became of the check.
    remarks = [m.notChecked(path, toFailure(error).text)];
  }
  return remarks.length > 0 ? { ...result, summary, text: joinPhrases([result.text, ...remarks]) } : result;
}
