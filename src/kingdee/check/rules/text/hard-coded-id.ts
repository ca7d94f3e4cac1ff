import { say } from "../../../../core/language.ts";
import type { SourceFile } from "../../model/tree.ts";
import type { CheckRule, Hit } from "../../rule.ts";

/** A number of at least four digits, such as `100000L` or `1_000_000`. */
const NUMBER = /\b\d[\d_][\d_][\d_][\d_]{0,21}[lL]?\b/g;
const GUID = /\b[0-9a-f]{32}(?=["'])/g;
/** Cosmic generates ids of this length, and nothing else in a plugin looks like one. */
const GENERATED = /^\d{17,19}$/;
/**
 * What stands before a shorter id: a name that ends in "id" or "org", then an assignment, a comparison or a comma, as in
 * `orgId == ` and `"org", QCP.equals, `. A call that takes an id, such as `loadSingle(`, counts too.
 */
const ID_CONTEXT =
  /(?:(?:[a-z_]I[dD]|\b[iI][dD]|_id|_ID|\b[fF]\w*(?:id|ID)|[oO]rg|ORG|PkValue)["'\])(]*(?:\.ToString\(\))?\s*(?:[=!]?=|<>|(?<=["']\s*),|\.[eE]quals\(|\bin\s*\(|,\s*(?:QCP\.\w+|"[=!]+")\s*,)|loadSingle\w*\(|LoadSingle\([\w.]+,|ValueByID\([^,]+,|setOrgId\()\s*(?:(?:new Long|Long\.\w+|Convert\.ToInt\d\d|Arrays\.asList)\()?["']?$/;
/** Or it comes first in a comparison: `"100000".equals(orgId)`. */
const COMPARED_WITH_ID = /^["']?\s*(?:[=!]=|\.[eE]quals\()\s*[\w.()"]*?(?:[a-z_]I[dD]|\b[iI]d|_id|PkValue)\b/;
/** A language's id, all nines, a round number, or the largest long. With an underscore left, it is part of a name. */
const NOT_IDS = /_|^(?:2052|1033|3076|9+|10{7,}|922337\d{13})$/;
/** The names of ids that are not a record's. */
const NOT_RECORDS = /serialVersionUID|lcid|locale|lang|(?:app|client|agent|account|acct|db|tenant|corp)_?id/i;

export const hardCodedId: CheckRule = {
  name: "hard-coded-id",
  severity: "warning",
  isMinor: true,
  reason: say(
    "内码在每个数据中心都不同，代码换到正式环境就会指向别的记录或找不到记录。",
    "Internal ids differ in each data centre, so in production the code points at another record or at none.",
  ),
  fix: say(
    "按编码查询内码，或从参数、上下文中取得。",
    "Look the id up by its number, or take it from a parameter or the context.",
  ),
  message: (what) => say(`内码 ${what} 被写死在代码中。`, `The id ${what} is written into the code.`),
  examples: {
    java: {
      failing: 'QFilter filter = new QFilter("org", QCP.equals, 1956460855289383936L);',
      clean: 'QFilter filter = new QFilter("org", QCP.equals, RequestContext.get().getOrgId());',
    },
    csharp: {
      failing: 'this.Model.SetItemValueByID("FStockId", 100234, row);',
      clean: 'this.Model.SetItemValueByNumber("FStockId", stockNumber, row);',
    },
    python: {
      failing: "orgId = 100001",
      clean: "orgId = this.Context.CurrentOrganizationInfo.ID",
    },
    kingscript: {
      failing: `
const filter = new QFilter("org", QCP.equals, BigInt("1956460855289383936"));`,
      clean: `
const filter = new QFilter("org", QCP.equals, RequestContext.get().getOrgId());`,
    },
  },
  check(file) {
    // Only Enterprise has GUIDs for ids.
    const guids = file.language === "java" ? [] : file.text.matchAll(GUID);
    return [...file.text.matchAll(NUMBER), ...guids].flatMap((match) => checkLiteral(file, match[0], match.index));
  },
};

function checkLiteral(file: SourceFile, literal: string, offset: number): Hit[] {
  // This turns `1_000_000L` into `1000000`.
  const id = literal.replace(/l$|_(?=\d{3}(?!\d))/gi, "");
  const end = offset + literal.length;
  const after = file.text.slice(end, end + 80);
  const before = file.text.slice(Math.max(0, offset - 60), offset).replace(/^[\s\S]*\n/, "");
  if (NOT_IDS.test(id) || NOT_RECORDS.test(before.slice(-40))) return [];

  const isUsedAsId = ID_CONTEXT.test(before) || COMPARED_WITH_ID.test(after);
  const looksGenerated = GENERATED.test(id) && !/[\w.-]$/.test(before);
  if (!isUsedAsId && !looksGenerated) return [];
  // A control that the code creates gets a made-up GUID.
  if (id.length === 32 && /\.Id\s*=\s*.$/.test(before)) return [];

  const at = file.at(offset);
  return at.kind === "number" || at.kind === "text" || at.kind === "string" ? [{ at, offset, what: id }] : [];
}
