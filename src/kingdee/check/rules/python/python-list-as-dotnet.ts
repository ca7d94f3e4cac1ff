import { say } from "../../../../core/language.ts";
import { asCall, findCalls } from "../../model/calls.ts";
import type { Node } from "../../model/tree.ts";
import { comesFrom } from "../../model/values.ts";
import { getHelperName } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

const HELPERS = /(?:ServiceHelper|^DBUtils)$/;

export const pythonListAsDotnet: CheckRule = {
  name: "python-list-as-dotnet",
  severity: "warning",
  reason: say(
    "Python 的 list 不会自动转换成 .NET 的数组或 List<T>，调用时会报类型错误。",
    "A Python list is not converted to a .NET array or List<T>, so the call fails with a type error.",
  ),
  fix: say("用 `List[T](…)` 或 `Array[T](…)` 包装。", "Wrap it in `List[T](…)` or `Array[T](…)`."),
  message: (what) => say(`把 Python 的 list 传给了 ${what}。`, `A Python list is passed to ${what}.`),
  examples: {
    python: {
      failing: "bills = BusinessDataServiceHelper.Load(this.Context, [billId], kind)",
      clean: "bills = BusinessDataServiceHelper.Load(this.Context, Array[object]([billId]), kind)",
    },
  },
  check: (file) =>
    [
      ...findCalls(file, /^[A-Z]/).filter((call) => HELPERS.test(getHelperName(call))),
      ...findCalls(file, /^(?:SetComboItems|PushArgs|SelectRows)$/),
    ]
      .filter(({ args }) => args.some((argument) => comesFrom(argument, isList)))
      .map(toCallHit),
};

const isList = (value: Node) => /^list(?:_comprehension)?$/.test(value.grammarKind) || asCall(value)?.name === "list";
