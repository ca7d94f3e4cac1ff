// The kinds of mistake that are planted. Each rule looks at one node of a syntax tree.
import type { SgNode } from "../../workspace/syntax.ts";
import { changeNumber, OTHER_OPERATORS, OTHER_STRING } from "./fault.ts";
import { type FaultLanguage, getField, getKind, listNamedChildren } from "./languages.ts";

/** A way to make one node wrong. by-syntax.ts writes it in the file's language. */
export type Mutation = {
  node: SgNode;
  /** The node whose line the fault is reported at, if that is not `node`. */
  anchor?: SgNode;
} & ({ action: "replace"; replacement: string } | { action: "negate" } | { action: "skip" });

/** A node, with what the rules ask about it. */
export interface MutationSite {
  node: SgNode;
  kind: string;
  /** The innermost function around the node, or the node itself if it is one. */
  enclosing: SgNode | undefined;
  language: FaultLanguage;
}

export interface MutationRule {
  find(site: MutationSite): Mutation[];
  /**
   * It often makes the code crash, which even a test with no assertion notices.
   * So it is used only on a line that offers nothing else.
   */
  lastResort?: boolean;
}

const replace = (node: SgNode, replacement: string | undefined, anchor?: SgNode): Mutation[] =>
  replacement === undefined || replacement === node.text() ? [] : [{ action: "replace", node, replacement, anchor }];

const runsOnLoad = ({ language, enclosing }: MutationSite) => Boolean(language.runsOnLoad) && !enclosing;

const SIMPLE_STATEMENTS = ["expression_statement", "assignment_statement", "inc_statement", "dec_statement"];
/** `x = 1`, `a, b = pair` or `x: int = 1`, but not `self.x = 1` or `x += 1`. */
const DEFINES_VARIABLE = /^[\w\s,()[\]*]+(?::[^=]*)?=(?!=)/;
/** The kinds of expression that do something, so that leaving one out changes behaviour. */
const EFFECT = /call|invocation|await|yield|assignment|update|postfix|prefix|return_expression|try_expression/;

/** `save(order);`, `total += price;` or `throw error;` is left out. */
function dropStatement({ node, kind, enclosing, language }: MutationSite): Mutation[] {
  if (!enclosing) return [];
  const isBareReturn = kind === "return_statement" && listNamedChildren(node).length === 0;
  if (language.jumps.includes(kind) || isBareReturn) return [{ action: "skip", node }];
  if (!SIMPLE_STATEMENTS.includes(kind)) return [];

  const [expression] = listNamedChildren(node);
  if (kind === "expression_statement" && !(expression && EFFECT.test(getKind(expression)))) return [];
  // In Python `x = 1` also makes the variable, so without it the code would only crash.
  if (language.grammar === "python" && DEFINES_VARIABLE.test(node.text())) return [];
  return node.text().startsWith("super") ? [] : [{ action: "skip", node }];
}

const BRANCHES =
  /^(?:if_statement|if_expression|elif_clause|while_statement|ternary_expression|conditional_expression)$/;
/** `if __name__ == "__main__"` and its like. Negated, it would start the program whenever a test imports the file. */
const STARTS_PROGRAM = /__name__|require\.main|import\.meta/;

/** `if (ready)` becomes `if (!ready)`. */
function negateCondition(site: MutationSite): Mutation[] {
  const { node, kind } = site;
  if (!BRANCHES.test(kind) && kind !== "if_clause") return [];
  // Python's `a if ready else b` and `[x for x in all if ready]` do not name the condition.
  const condition = getField(node, "condition") ?? listNamedChildren(node)[kind === "if_clause" ? 0 : 1];
  if (!condition || getKind(condition).startsWith("let_") || STARTS_PROGRAM.test(condition.text())) return [];
  return [{ action: "negate", node: condition }];
}

/** `a + b` becomes `a - b`. */
function swapOperator({ node, kind, language }: MutationSite): Mutation[] {
  if (!language.operations.includes(kind)) return [];
  const operator = node.children().find((child) => !child.isNamed());
  if (!operator) return [];
  if (/^(?:not )?in$|^instanceof$/.test(getKind(operator))) return [{ action: "negate", node, anchor: operator }];
  const other = OTHER_OPERATORS.get(getKind(operator));
  // Between strings `+` joins and `%` formats, and another operator would only crash or not compile.
  const isArithmetic = /^[+%*]$/.test(getKind(operator));
  if (!other || (isArithmetic && /["'`]/.test(node.text()))) return [];

  const start = node.range().start.index;
  const text = node.text();
  const { start: from, end: to } = operator.range();
  return replace(node, text.slice(0, from.index - start) + other + text.slice(to.index - start), operator);
}

/** Another result would often be this same value. */
const EMPTY_VALUE = /^(?:null|undefined|None|nil|true|false|True|False|0|""|default)$/;

/** `return total` gives another value. */
function changeResult(site: MutationSite): Mutation[] {
  const { enclosing, language } = site;
  if (!enclosing) return [];
  return findResults(site)
    .filter((value) => !EMPTY_VALUE.test(value.text()))
    .flatMap((value) => replace(value, language.changeResult(value, enclosing)));
}

function findResults({ node, kind, language }: MutationSite): SgNode[] {
  if (["return_statement", "return_expression", "arrow_expression_clause"].includes(kind)) {
    const [value] = listNamedChildren(node);
    if (!value) return [];
    return language.grammar === "go" ? listNamedChildren(value) : [value];
  }

  const body = getField(node, "body");
  if (!body) return [];
  if (kind === "arrow_function" || kind === "lambda") return getKind(body) === "statement_block" ? [] : [body];
  // A Rust function returns its last expression.
  const last = kind === "function_item" ? listNamedChildren(body).at(-1) : undefined;
  return last && !/statement|declaration/.test(getKind(last)) ? [last] : [];
}

export const OTHER_BOOLEANS: Record<string, string> = { true: "false", false: "true", True: "False", False: "True" };

const flipBoolean = ({ node, kind, language }: MutationSite): Mutation[] =>
  language.booleans.includes(kind) ? replace(node, OTHER_BOOLEANS[node.text()]) : [];

const changeNumberLiteral = ({ node, kind, language }: MutationSite): Mutation[] =>
  language.numbers.includes(kind) && isValue(node) ? replace(node, changeNumber(node.text())) : [];

function changeString(site: MutationSite): Mutation[] {
  const { node, kind, language } = site;
  if (kind === "regex") return replace(node, "/kcode/");
  if (!language.strings.includes(kind) || !isValue(node)) return [];
  const parent = node.parent();
  if (parent && getKind(parent).startsWith("argument")) {
    // It may name a module or a file, and with another name the code would not load.
    if (runsOnLoad(site) || /^(?:require|import)\(/.test(parent.parent()?.text() ?? "")) return [];
  }

  const isBytes = /^r?br?["']/i.test(node.text());
  return replace(node, isBytes ? `b${OTHER_STRING}` : OTHER_STRING);
}

/** False for a literal that is a docstring, a key, a module's name or part of a tagged template. */
export function isValue(literal: SgNode): boolean {
  const parent = literal.parent();
  if (!parent) return false;
  const kind = getKind(parent);
  if (kind === "pair") return getField(parent, "key")?.id() !== literal.id();
  return !["expression_statement", "export_statement", "jsx_attribute", "call_expression"].includes(kind);
}

/** `round(total)` becomes `total`, and `name.trim()` becomes `name`. */
function unwrapCall({ node, kind, language }: MutationSite): Mutation[] {
  // Go refuses an import that the fault would leave unused.
  if (!language.calls.includes(kind) || language.grammar === "go") return [];
  const given = getField(node, "arguments");
  const [argument] = given ? listNamedChildren(given) : [];
  if (argument) return /keyword|spread|splat/.test(getKind(argument)) ? [] : replace(node, argument.text());
  const receiver = node.text().match(/^(.+?)\s*\??\.\w+\(\)$/s)?.[1];
  return /^(?:this|self|super(?:\(\))?)$/.test(receiver ?? "") ? [] : replace(node, receiver);
}

/** The kinds of node whose children are read as values: arguments, operands and right-hand sides. */
const USES_VALUE = /^argument|binary|assignment|declarator|^pair$|^keyword_argument$|^expression_list$/;

/** In `move(from, to)`, a use of `to` becomes `from`. */
function swapName({ node, kind, enclosing }: MutationSite): Mutation[] {
  const parent = node.parent();
  if (kind !== "identifier" || !enclosing || !parent || !USES_VALUE.test(getKind(parent))) return [];
  if (["left", "name"].some((side) => getField(parent, side)?.id() === node.id())) return [];

  const declared = getField(enclosing, "parameters");
  const names = (declared ? listNamedChildren(declared) : [])
    .map((parameter) => (getField(parameter, "name") ?? getField(parameter, "pattern") ?? parameter).text())
    .flatMap((text) => text.match(/^\w+/)?.[0] ?? [])
    .filter((name) => name !== "self" && name !== "cls");
  if (!names.includes(node.text())) return [];
  return replace(node, names[(names.indexOf(node.text()) + 1) % names.length]);
}

/** On each line, faults are tried in this order. */
export const MUTATION_RULES: readonly MutationRule[] = [
  { find: negateCondition },
  { find: swapOperator },
  { find: dropStatement },
  { find: changeResult },
  { find: flipBoolean },
  { find: changeNumberLiteral },
  { find: changeString },
  { find: swapName, lastResort: true },
  { find: (site) => (runsOnLoad(site) ? [] : unwrapCall(site)), lastResort: true },
];
