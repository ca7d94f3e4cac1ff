import { say } from "../../../../core/language.ts";
import { asCall } from "../../model/calls.ts";
import { getEnclosingBody } from "../../model/classes.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { comesFrom } from "../../model/values.ts";
import { findFieldUses, findRecordSource } from "../../platform/records.ts";
import { isOwnModel } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const unguardedNone: CheckRule = {
  name: "unguarded-none",
  severity: "warning",
  reason: say(
    "没有填写的基础资料字段是 None，对它取下标会报 'NoneType' object is unsubscriptable。",
    "An empty base-data field is None, and indexing it fails with 'NoneType' object is unsubscriptable.",
  ),
  fix: say("先判断 is not None。", "Test it with `is not None` first."),
  message: (what) => say(`${what} 可能是 None。`, `${what} may be None.`),
  examples: {
    python: {
      failing: `
material = this.Model.GetValue("FMaterialId", row)
number = material["Number"]`,
      clean: `
material = this.Model.GetValue("FMaterialId", row)
if material is not None:
    number = material["Number"]`,
    },
  },
  check(file) {
    const holders = findFieldUses(file).flatMap(({ via, key, holder }) =>
      !via && isBaseData(holder, key) ? holder : [],
    );
    // A test covers all that follows it, so a function's first use decides.
    const firsts = new Map(
      holders.toReversed().map((holder) => [`${getEnclosingBody(holder).start} ${holder.text}`, holder]),
    );
    return [...firsts.values()].filter((holder) => !isGuarded(holder)).map((at) => ({ at, what: at.text }));
  },
};

/** A value of a row is known to be base data only by what is then read from it. */
const isBaseData = (value: Node, key: string) =>
  comesFrom(value, (origin) => {
    const call = asCall(origin);
    if (call) return call.name === "GetValue" && isOwnModel(call.receiver);
    const index = origin.as("index");
    const field = readConstantString(index?.key);
    if (field === undefined || !/^(?:Number|Name|Id)$/.test(key)) return false;
    return /id$|_Ref$|^F/i.test(field) || findRecordSource(index?.receiver) !== undefined;
  });

/** What follows a value that is being tested: `is None`, `== None`, `and …`, or the colon of `if value:`. */
const TEST_FOLLOWS = /^\s*(?:is\b|[=!]=|<>|\)*\s*:|and\b|or\b|else\b)/;

/** Whether a use is inside a `try`, or its function has tested the same expression by the end of this statement. */
function isGuarded(value: Node): boolean {
  if (value.ancestors.some(({ grammarKind }) => grammarKind === "try_statement")) return true;

  const start = getEnclosingBody(value).start;
  const end = value.closest("statement")?.end ?? value.start;
  const code = value.file.text.slice(start, end).replace(/#.*/g, "");
  const betweenMentions = code.split(value.text);
  return betweenMentions.slice(1).some((after, index) => {
    const endsLongerName = /[\w.]$/.test(betweenMentions[index] ?? "");
    return !endsLongerName && TEST_FOLLOWS.test(after);
  });
}
