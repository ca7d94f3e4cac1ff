import { distance } from "fastest-levenshtein";
import { say } from "../../../../core/language.ts";
import { findNearest } from "../../../../core/nearest.ts";
import { listMethods } from "../../model/classes.ts";
import { findMentions } from "../../model/search.ts";
import { ENTERPRISE_EVENTS } from "../../platform/enterprise-events.ts";
import type { CheckRule } from "../../rule.ts";

export const misspeltEvent: CheckRule = {
  name: "misspelt-event",
  severity: "warning",
  reason: say(
    "平台按函数名查找事件，名称或大小写不对时不会报错，函数只是永远不被调用。",
    "The platform finds an event by the function's name. A wrong letter or case gives no error; the function is just never called.",
  ),
  fix: say(
    "改成平台的拼写，包括它自己的错拼，如 OnPreparePropertys。",
    "Spell it as the platform does, its own slips included, such as OnPreparePropertys.",
  ),
  message: (what) => say(`没有这个事件：${what}。`, `There is no such event: ${what}.`),
  examples: {
    python: {
      failing: `
def afterBindData(e):
    lock_fields()`,
      clean: `
def AfterBindData(e):
    lock_fields()`,
    },
  },
  check: (file) =>
    listMethods(file).flatMap((method) => {
      const at = method.as("method")?.name;
      if (!at || method.closest("class") || ENTERPRISE_EVENTS.includes(at.text)) return [];
      const meant = findMeantEvent(at.text);
      const isHelper = findMentions(file, at.text).length > 1;
      return meant && !isHelper ? { at, what: `${at.text} → ${meant}` } : [];
    }),
};

/** The list of events is one version's, so only a near miss counts. */
function findMeantEvent(name: string): string | undefined {
  const letters = name.replaceAll("_", "");
  const [closest] = findNearest(letters, ENTERPRISE_EVENTS, 1);
  const edits = closest ? distance(letters.toLowerCase(), closest.toLowerCase()) : letters.length;
  return edits <= Math.min(3, letters.length / 5) ? closest : undefined;
}
