import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import { findByGrammarKind } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import type { CheckRule, Hit } from "../../rule.ts";

/** For each kind of node that may be Python 3, how to name it where it is. */
const NEW_SYNTAX: Record<string, (node: Node) => string | false | undefined> = {
  string_start: ({ text }) => /f/i.test(text) && 'f"…"',
  named_expression: () => ":=",
  nonlocal_statement: () => "nonlocal",
  match_statement: () => "match",
  await: () => "await",
  keyword_separator: () => "def f(*, a)",
  positional_separator: () => "def f(a, /)",
  type: () => "name: type",
  function_definition: ({ text }) => /^async\b/.test(text) && "async def",
  yield: ({ text }) => /^yield\s+from\b/.test(text) && "yield from",
  raise_statement: (node) => node.field("cause") && "raise … from",
  integer: ({ text }) => text.includes("_") && "1_000",
  list_splat_pattern: ({ parent }) => !parent?.grammarKind.endsWith("parameters") && "a, *rest = …",
  list_splat: ({ parent }) => parent?.grammarKind !== "argument_list" && "[*items]",
  dictionary_splat: ({ parent }) => parent?.grammarKind === "dictionary" && "{**items}",
};

const CANDIDATES = new Set(Object.keys(NEW_SYNTAX));

export const python3Syntax: CheckRule = {
  name: "python3-syntax",
  severity: "error",
  reason: say(
    "企业版内置的是 IronPython 2，遇到 Python 3 语法时整个脚本都无法加载。",
    "Enterprise embeds IronPython 2, and a script with any Python 3 syntax does not load at all.",
  ),
  fix: say(
    '改用 Python 2 的写法，例如用 "{0}".format(x) 代替 f 字符串。',
    'Write it as Python 2 does, such as "{0}".format(x) for an f-string.',
  ),
  message: (what) => say(`IronPython 2 不支持 ${what}。`, `IronPython 2 does not have ${what}.`),
  examples: {
    python: {
      failing: 'this.View.ShowMessage(f"{count} rows")',
      clean: `
this.View.ShowMessage("{0} rows".format(count))
print "done"`,
    },
  },
  check(file) {
    const syntax = findByGrammarKind(file, CANDIDATES).flatMap((node) => {
      const what = NEW_SYNTAX[node.grammarKind]?.(node);
      return what ? { at: file.at(node.start), what } : [];
    });
    const prints = file.text.includes("print_function")
      ? []
      : findCalls(file, "print").filter((call) => !call.receiver);
    const keywords = prints.filter(({ args }) => args.some(({ grammarKind }) => grammarKind === "keyword_argument"));
    const tuples = prints.filter((call) => call.args.length > 1 && !keywords.includes(call));
    const supers = findCalls(file, "super").filter(({ args }) => args.length === 0);
    return [
      ...syntax,
      ...keywords.map(({ at }) => ({ at, what: "print(…, end=…)" })),
      ...tuples.map(({ at }): Hit => ({ at, severity: "warning", message: PRINTS_A_TUPLE })),
      ...supers.map(({ at }) => ({ at, what: "super()" })),
    ];
  },
};

const PRINTS_A_TUPLE = say(
  "print(a, b) 在 IronPython 2 中输出的是元组。",
  "In IronPython 2, print(a, b) prints a tuple.",
);
