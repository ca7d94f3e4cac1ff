import { ifMissing, toFailure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { readText } from "../../core/text.ts";
import type { ToolCall, ToolResult } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { describeFindings, describeRuleGaps } from "../findings/text.ts";
import type { KingdeeContext } from "../module.ts";
import { checkChanges } from "./changes.ts";
import type { CheckReport } from "./checker.ts";
import { m } from "./messages.ts";

const MAX_FINDINGS = 15;

/** Lets a write go ahead, and adds the findings on the lines that it changed to its result. */
export async function checkWritten(
  givenPath: string,
  context: KingdeeContext & { toldGaps: Set<string> },
  call: ToolCall,
  next: (call: ToolCall) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { real, path } = await locate(context.project.dir, givenPath);
  const read = async () => (await readText(real).catch(ifMissing))?.text;
  // The write itself says what is wrong with a file that cannot be read.
  const before = await read().catch(() => undefined);
  const result = await next(call);
  if (!result.changed?.length) return result;

  try {
    const report = await checkChanges([{ path, before, after: await read() }], context, call);
    const withRemarks = addRemarks(result, listRemarks(path, report, context.toldGaps));
    if (report.findings.length === 0) return withRemarks;
    return { ...withRemarks, summary: joinPhrases([result.summary, m.findingCount(report.findings.length)], " · ") };
  } catch (error) {
    // The file is written, and the result must say so whatever became of the check.
    return addRemarks(result, [m.notChecked(path, toFailure(error).text)]);
  }
}

function listRemarks(path: string, report: CheckReport, toldGaps: Set<string>): Phrase[] {
  const { findings, unchecked, uncheckedRules = [] } = report;
  const remarks: Phrase[] = unchecked.map(({ reason }) => m.notChecked(path, reason));
  if (findings.length > 0) remarks.push(m.onNewLines, describeFindings(findings, MAX_FINDINGS));

  // What is lacking seldom changes between writes, so each gap is told once.
  const newGaps = describeRuleGaps(uncheckedRules).filter((gap) => !toldGaps.has(localize(gap, "en")));
  for (const gap of newGaps) toldGaps.add(localize(gap, "en"));
  if (newGaps.length > 0) remarks.push(m.gapsOnNewLines, ...newGaps);
  return remarks;
}

const addRemarks = (result: ToolResult, remarks: Phrase[]): ToolResult =>
  remarks.length > 0 ? { ...result, text: joinPhrases([result.text, ...remarks]) } : result;
