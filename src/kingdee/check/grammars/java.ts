import type { Node } from "../model/tree.ts";
import type { GrammarMapping, NameFields } from "./common.ts";
import { COMMON, listArguments, OWN_LAST_WORD } from "./common.ts";

export const JAVA: GrammarMapping = {
  method_invocation: ["call", readInvocation],
  method_reference: ["call", ({ parts: [receiver, name] }) => name && { name, receiver }],
  object_creation_expression: ["new", readCreation],
  field_access: COMMON.member,
  array_access: COMMON.index,
  string_literal: COMMON.string,
  character_literal: COMMON.stringWithoutPieces,
  string_fragment: ["text"],
  multiline_string_fragment: ["text"],
  escape_sequence: ["text"],
  array_initializer: COMMON.list,
  array_creation_expression: COMMON.wrapper,
  binary_expression: COMMON.binary,
  ternary_expression: COMMON.choice,
  parenthesized_expression: COMMON.wrapper,
  cast_expression: COMMON.cast,
  assignment_expression: COMMON.assign,
  variable_declarator: ["variable", readDeclarator],
  formal_parameter: COMMON.parameter,
  resource: COMMON.parameter,
  catch_formal_parameter: ["variable", (head) => head.last && { name: head.last, head, type: head.parts.at(-2) }],
  enhanced_for_statement: ["loop", readForEach],
  for_statement: ["loop", (node) => ({ once: node.field("init"), step: node.field("update") })],
  while_statement: COMMON.loop,
  do_statement: COMMON.loop,
  if_statement: COMMON.branch,
  switch_expression: COMMON.branch,
  switch_block_statement_group: ["case"],
  switch_rule: ["case"],
  method_declaration: COMMON.method,
  constructor_declaration: COMMON.method,
  class_declaration: ["class", readClass],
  interface_declaration: ["class", readClass],
  enum_declaration: ["class", readClass],
  program: ["group"],
  class_body: ["group"],
  interface_body: ["group"],
  enum_body: ["group"],
  enum_body_declarations: ["group"],
  field_declaration: ["field"],
  constant_declaration: ["field"],
  block: ["block"],
  constructor_body: ["block"],
  catch_clause: ["catch"],
  line_comment: ["comment"],
  block_comment: ["comment"],
  import_declaration: ["import"],
  lambda_expression: ["lambda"],
  identifier: ["name"],
  null_literal: ["null"],
  decimal_integer_literal: ["number"],
  decimal_floating_point_literal: ["number"],
  return_statement: ["return"],
  expression_statement: ["statement"],
  super: ["super"],
  this: ["this"],
  throw_statement: ["throw"],
};

export const JAVA_NAMES: NameFields = {
  method_invocation: "name",
  method_reference: OWN_LAST_WORD,
  object_creation_expression: "type",
  field_access: OWN_LAST_WORD,
  assignment_expression: "left",
  variable_declarator: "name",
  formal_parameter: "name",
  resource: "name",
  catch_formal_parameter: "name",
  enhanced_for_statement: "name",
  lambda_expression: "parameters",
  method_declaration: "name",
  constructor_declaration: "name",
  class_declaration: "name",
  interface_declaration: "name",
  enum_declaration: "name",
};

function readInvocation({ parts }: Node) {
  const name = parts.at(-2);
  return name && { name, receiver: parts.length > 2 ? parts[0] : undefined, list: parts.at(-1) };
}

function readCreation({ parts }: Node) {
  const listIndex = parts.findLastIndex(({ grammarKind }) => grammarKind === "argument_list");
  const type = parts[listIndex - 1];
  return type && { type, args: listArguments(parts[listIndex]) };
}

/** The declarator is `a = 1` in `final int a = 1, b = 2`, so the modifiers and the type are its parent's. */
function readDeclarator(node: Node) {
  const { parts, last, parent: head = node } = node;
  const [name] = parts;
  const type = head.parts.find(({ grammarKind }) => grammarKind !== "modifiers");
  const hasValue = last !== name && last?.grammarKind !== "dimensions";
  return name && { name, head, type, value: hasValue ? last : undefined };
}

function readForEach({ parts }: Node) {
  const [type, element, source] = parts.filter(({ grammarKind }) => !/^(?:modifiers|dimensions)$/.test(grammarKind));
  return { once: source, source, element, type };
}

function readClass({ children }: Node) {
  const part = (kind: string) => children.find(({ grammarKind }) => grammarKind === kind);
  const name = part("identifier");
  const interfaces = part("super_interfaces")?.last?.parts ?? [];
  return name && { name, supers: [...(part("superclass")?.parts ?? []), ...interfaces] };
}
