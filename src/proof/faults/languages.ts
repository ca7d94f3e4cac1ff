// What each grammar calls the things that faults are planted in, and how its language switches a fault on or off.
import type { Grammar, SgNode } from "../../workspace/syntax.ts";

export interface FaultLanguage {
  grammar: Grammar;
  functions: readonly string[];
  /** Nothing inside these is behaviour: imports, types, labels. */
  declarations: readonly string[];
  operations: readonly string[];
  numbers: readonly string[];
  strings: readonly string[];
  booleans: readonly string[];
  calls: readonly string[];
  /** Statements that leave a block early. */
  jumps: readonly string[];
  /** Code outside a function runs when the file is loaded, so a crash there would pass for a test's failure. */
  runsOnLoad?: boolean;
  /** An expression that gives `faulty` where `on`, and else `original`. Go has none. */
  choose?(on: boolean, faulty: string, original: string): string;
  /** The condition, turned round where `on`. */
  negate(on: boolean, condition: string): string;
  /** The statement, left out where `on`. The compiler must not be able to tell, or only one of the two might compile. */
  skip(on: boolean, statement: string): string;
  /** Another value that a function could return in place of this one. */
  changeResult(value: SgNode, enclosing: SgNode): string | undefined;
}

/** A node's kind and fields are typed only for the grammars that ast-grep generates types for. */
export const getKind = (node: SgNode): string => String(node.kind());

export const getField = (node: SgNode, name: string): SgNode | undefined => node.field(name as never) ?? undefined;

export const listNamedChildren = (node: SgNode): SgNode[] =>
  node.children().filter((child) => child.isNamed() && !getKind(child).includes("comment"));

const chooseByTernary = (on: boolean, faulty: string, original: string) => `(${on} ? (${faulty}) : (${original}))`;

const negateByComparison = (on: boolean, condition: string) => `(${on} != (${condition}))`;

const NUMERIC_TYPE = /^(?:u?int|u?long|double|float|decimal|Integer|Long|Double|[iuf](?:8|16|32|64|size))$/;

/** For a language whose functions declare what they return. */
function changeTypedResult(value: string, type: string | undefined, otherwise?: string): string | undefined {
  if (type === undefined || type === "void") return undefined;
  if (/^bool(?:ean)?$/i.test(type)) return `!(${value})`;
  return NUMERIC_TYPE.test(type) ? `(${value}) + 1` : otherwise;
}

const javascript: FaultLanguage = {
  grammar: "JavaScript",
  functions: [
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "generator_function",
    "generator_function_declaration",
  ],
  declarations: [
    "import_statement",
    "type_annotation",
    "type_arguments",
    "type_parameters",
    "literal_type",
    "type_alias_declaration",
    "interface_declaration",
    "enum_declaration",
    "ambient_declaration",
  ],
  operations: ["binary_expression"],
  numbers: ["number"],
  strings: ["string", "template_string"],
  booleans: ["true", "false"],
  calls: ["call_expression"],
  jumps: ["throw_statement", "break_statement", "continue_statement"],
  runsOnLoad: true,
  choose: chooseByTernary,
  negate: (on, condition) => `(${on} !== Boolean(${condition}))`,
  skip: (on, statement) => `{ if ("${on ? "" : "x"}".length) { ${statement} } }`,
  changeResult: () => "undefined",
};

const typescript: FaultLanguage = { ...javascript, grammar: "TypeScript", changeResult: () => "undefined as never" };

const toPython = (on: boolean) => (on ? "True" : "False");

const python: FaultLanguage = {
  grammar: "python",
  functions: ["function_definition", "lambda"],
  declarations: ["import_statement", "import_from_statement", "type", "case_pattern"],
  operations: ["binary_operator", "comparison_operator", "boolean_operator"],
  numbers: ["integer", "float"],
  strings: ["string", "concatenated_string"],
  booleans: ["true", "false"],
  calls: ["call"],
  jumps: ["raise_statement", "break_statement", "continue_statement", "delete_statement"],
  runsOnLoad: true,
  choose: (on, faulty, original) => `((${faulty}) if ${toPython(on)} else (${original}))`,
  negate: (on, condition) => `(${toPython(on)} != (not not (${condition})))`,
  skip: (on, statement) => `if ${toPython(!on)}: ${statement}`,
  changeResult: () => "None",
};

const java: FaultLanguage = {
  grammar: "java",
  functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration", "lambda_expression"],
  declarations: ["import_declaration", "package_declaration", "annotation", "switch_label"],
  operations: ["binary_expression"],
  numbers: ["decimal_integer_literal", "decimal_floating_point_literal"],
  strings: ["string_literal"],
  booleans: ["true", "false"],
  calls: ["method_invocation"],
  jumps: ["throw_statement", "break_statement", "continue_statement"],
  choose: chooseByTernary,
  negate: negateByComparison,
  skip: (on, statement) => `{ if ("${on ? "x" : ""}".isEmpty()) { ${statement} } }`,
  changeResult: (value, method) => changeTypedResult(value.text(), getField(method, "type")?.text(), "null"),
};

const csharp: FaultLanguage = {
  grammar: "csharp",
  functions: [
    "method_declaration",
    "constructor_declaration",
    "local_function_statement",
    "property_declaration",
    "operator_declaration",
    "indexer_declaration",
    "lambda_expression",
    "anonymous_method_expression",
  ],
  declarations: ["using_directive", "attribute_list", "constant_pattern", "relational_pattern", "enum_declaration"],
  operations: ["binary_expression"],
  numbers: ["integer_literal", "real_literal"],
  strings: ["string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"],
  booleans: ["boolean_literal"],
  calls: ["invocation_expression"],
  jumps: ["throw_statement", "break_statement", "continue_statement"],
  choose: chooseByTernary,
  negate: negateByComparison,
  skip: (on, statement) => `{ if ("${on ? "x" : ""}".Length == 0) { ${statement} } }`,
  changeResult(value, method) {
    const declared = (getField(method, "returns") ?? getField(method, "type"))?.text();
    const isAsync = method.children().some((child) => getKind(child) === "modifier" && child.text() === "async");
    const type = isAsync ? declared?.match(/<(.*)>$/s)?.[1] : declared;
    return changeTypedResult(value.text(), type, `default(${type})`);
  },
};

const go: FaultLanguage = {
  grammar: "go",
  functions: ["function_declaration", "method_declaration", "func_literal"],
  declarations: ["import_declaration", "type_declaration", "array_type"],
  operations: ["binary_expression"],
  numbers: ["int_literal", "float_literal"],
  strings: ["interpreted_string_literal", "raw_string_literal"],
  booleans: ["true", "false"],
  calls: ["call_expression"],
  jumps: ["break_statement", "continue_statement"],
  negate: negateByComparison,
  skip: (on, statement) => `if ${!on} { ${statement} }`,
  changeResult(value, enclosing) {
    const result = getField(enclosing, "result");
    if (!result) return undefined;
    const types = getKind(result) === "parameter_list" ? listNamedChildren(result) : [result];
    const values = listNamedChildren(value.parent() ?? value);
    if (types.length !== values.length) return undefined;
    const declared = types[values.findIndex((other) => other.id() === value.id())];
    if (!declared) return undefined;

    const type = getKind(declared) === "parameter_declaration" ? (getField(declared, "type") ?? declared) : declared;
    if (type.text() === "bool") return `!(${value.text()})`;
    // The zero value. The original stays in the text, since Go refuses a variable or an import that is not used.
    return `func() (zero ${type.text()}) { if false { return ${value.text()} }; return }()`;
  },
};

const rust: FaultLanguage = {
  grammar: "rust",
  functions: ["function_item", "closure_expression"],
  declarations: ["use_declaration", "attribute_item", "token_tree", "match_pattern", "array_type", "type_arguments"],
  operations: ["binary_expression"],
  numbers: ["integer_literal", "float_literal"],
  strings: ["string_literal", "raw_string_literal"],
  booleans: ["boolean_literal"],
  calls: ["call_expression"],
  jumps: [],
  choose: (on, faulty, original) => `(if ${on} { ${faulty} } else { ${original} })`,
  negate: negateByComparison,
  skip: (on, statement) => `if ${!on} { ${statement} }`,
  changeResult: (value, enclosing) => changeTypedResult(value.text(), getField(enclosing, "return_type")?.text()),
};

const BY_EXTENSION: [RegExp, FaultLanguage][] = [
  [/\.(?:[cm]?js|jsx)$/i, javascript],
  [/\.[cm]?ts$/i, typescript],
  [/\.tsx$/i, { ...typescript, grammar: "Tsx" }],
  [/\.pyw?$/i, python],
  [/\.java$/i, java],
  [/\.cs$/i, csharp],
  [/\.go$/i, go],
  [/\.rs$/i, rust],
];

export const findLanguage = (path: string): FaultLanguage | undefined =>
  BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];
