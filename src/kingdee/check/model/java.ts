import type { Node } from "./node.ts";
import { argumentsIn, COMMON, type GrammarMapping, type NameFields } from "./shapes.ts";

export const JAVA: GrammarMapping = {
  method_invocation: [
    "call",
    ({ parts }) => {
      const name = parts.at(-2);
      return name && { name, receiver: parts.length > 2 ? parts[0] : undefined, list: parts.at(-1) };
    },
  ],
  method_reference: ["call", ({ parts: [receiver, name] }) => name && { name, receiver }],
  object_creation_expression: [
    "new",
    ({ parts }) => {
      const list = parts.findLastIndex(({ grammarKind }) => grammarKind === "argument_list");
      const type = parts[list - 1];
      return type && { type, args: argumentsIn(parts[list]) };
    },
  ],
  field_access: COMMON.member,
  array_access: COMMON.index,
  string_literal: ["string", ({ parts }) => ({ pieces: parts })],
  character_literal: ["string", () => ({ pieces: [] })],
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
  variable_declarator: [
    "variable",
    (node) => {
      const { parts, last, parent: head = node } = node;
      const [name] = parts;
      const type = head.parts.find(({ grammarKind }) => grammarKind !== "modifiers");
      return (
        name && { name, head, type, value: last !== name && last?.grammarKind !== "dimensions" ? last : undefined }
      );
    },
  ],
  formal_parameter: COMMON.parameter,
  resource: COMMON.parameter,
  catch_formal_parameter: ["variable", (head) => head.last && { name: head.last, head, type: head.parts.at(-2) }],
  enhanced_for_statement: [
    "loop",
    ({ parts }) => {
      const [type, element, source] = parts.filter(
        ({ grammarKind }) => !/^(?:modifiers|dimensions)$/.test(grammarKind),
      );
      return { once: source, source, element, type };
    },
  ],
  for_statement: COMMON.for,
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
  method_reference: "$",
  object_creation_expression: "type",
  field_access: "$",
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

function readClass({ children }: Node) {
  const part = (kind: string) => children.find(({ grammarKind }) => grammarKind === kind);
  const name = part("identifier");
  const interfaces = part("super_interfaces")?.last?.parts ?? [];
  return name && { name, supers: [...(part("superclass")?.parts ?? []), ...interfaces] };
}
