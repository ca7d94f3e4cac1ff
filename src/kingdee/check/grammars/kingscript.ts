// KingScript has TypeScript's syntax.
import type { Node } from "../model/tree.ts";
import type { GrammarMapping, NameFields } from "./common.ts";
import { COMMON, listArguments, OWN_LAST_WORD, readCall } from "./common.ts";

export const KINGSCRIPT: GrammarMapping = {
  call_expression: ["call", ({ parts: [callee], last: list }) => readCall(callee, list)],
  new_expression: ["new", ({ parts: [type], last }) => type && { type, args: listArguments(last) }],
  member_expression: COMMON.member,
  subscript_expression: ["index", ({ parts: [receiver], last: key }) => receiver && key && { receiver, key }],
  string: COMMON.string,
  template_string: COMMON.string,
  template_substitution: COMMON.wrapper,
  string_fragment: ["text"],
  escape_sequence: ["text"],
  array: COMMON.list,
  binary_expression: COMMON.binary,
  ternary_expression: COMMON.choice,
  parenthesized_expression: COMMON.wrapper,
  non_null_expression: COMMON.wrapper,
  await_expression: COMMON.wrapper,
  as_expression: COMMON.castWithAs,
  type_assertion: ["wrapper", ({ parts: [types, inner] }) => inner && { inner, type: types?.last }],
  assignment_expression: COMMON.assign,
  augmented_assignment_expression: COMMON.assign,
  variable_declarator: ["variable", (node) => readVariable(node, "name", node.parent ?? node)],
  public_field_definition: ["variable", (node) => readVariable(node, "name", node)],
  required_parameter: ["variable", (node) => readVariable(node, "pattern", node)],
  optional_parameter: ["variable", (node) => readVariable(node, "pattern", node)],
  for_in_statement: ["loop", ({ parts: [element, source] }) => ({ once: source, source, element })],
  for_statement: ["loop", (node) => ({ once: node.field("initializer"), step: node.field("increment") })],
  while_statement: COMMON.loop,
  do_statement: COMMON.loop,
  if_statement: COMMON.branch,
  switch_statement: COMMON.branch,
  switch_case: ["case"],
  switch_default: ["case"],
  method_definition: COMMON.method,
  function_declaration: COMMON.method,
  class_declaration: ["class", readClass],
  abstract_class_declaration: ["class", readClass],
  program: ["group"],
  export_statement: ["group"],
  class_body: ["group"],
  statement_block: ["block"],
  catch_clause: ["catch"],
  comment: ["comment"],
  import_statement: ["import"],
  arrow_function: ["lambda"],
  function_expression: ["lambda"],
  identifier: ["name"],
  property_identifier: ["name"],
  null: ["null"],
  undefined: ["null"],
  number: ["number"],
  return_statement: ["return"],
  expression_statement: ["statement"],
  super: ["super"],
  this: ["this"],
  throw_statement: ["throw"],
};

export const KINGSCRIPT_NAMES: NameFields = {
  call_expression: "function",
  new_expression: "constructor",
  member_expression: OWN_LAST_WORD,
  assignment_expression: "left",
  augmented_assignment_expression: "left",
  variable_declarator: "name",
  public_field_definition: "name",
  required_parameter: "pattern",
  optional_parameter: "pattern",
  for_in_statement: "left",
  arrow_function: "parameter",
  method_definition: "name",
  function_declaration: "name",
  class_declaration: "name",
  abstract_class_declaration: "name",
};

function readVariable(node: Node, nameField: string, head: Node) {
  const name = node.field(nameField);
  return name && { name, head, type: node.field("type")?.last, value: node.field("value") };
}

function readClass(node: Node) {
  const name = node.field("name");
  const clauses = node.parts.find(({ grammarKind }) => grammarKind === "class_heritage")?.parts ?? [];
  const supers = clauses.flatMap(({ parts }) => parts).filter(({ grammarKind }) => grammarKind !== "type_arguments");
  return name && { name, supers };
}
