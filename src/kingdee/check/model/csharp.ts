import type { Node } from "./node.ts";
import { argumentsIn, COMMON, type GrammarMapping, type NameFields } from "./shapes.ts";

export const CSHARP: GrammarMapping = {
  invocation_expression: [
    "call",
    ({ parts: [callee, list] }) => {
      if (!callee || !list) return undefined;
      const { name, receiver } = callee.as("member") ?? { name: callee, receiver: undefined };
      return { name: withoutTypeArguments(name), receiver, list };
    },
  ],
  object_creation_expression: ["new", ({ parts: [type, list] }) => type && { type, args: argumentsIn(list) }],
  member_access_expression: ["member", readMember],
  conditional_access_expression: ["member", readMember],
  element_access_expression: [
    "index",
    ({ parts: [receiver, list] }) => {
      const [key] = argumentsIn(list);
      return receiver && key && { receiver, key };
    },
  ],
  string_literal: ["string", ({ parts }) => ({ pieces: parts })],
  verbatim_string_literal: ["string", () => ({ pieces: [] })],
  raw_string_literal: ["string", () => ({ pieces: [] })],
  character_literal: ["string", () => ({ pieces: [] })],
  interpolated_string_expression: [
    "string",
    ({ parts }) => ({ pieces: parts.filter((part) => part.kind === "text" || part.kind === "wrapper") }),
  ],
  interpolation: ["wrapper", ({ parts: [, inner] }) => inner && { inner }],
  string_literal_content: ["text"],
  string_content: ["text"],
  escape_sequence: ["text"],
  initializer_expression: COMMON.list,
  array_creation_expression: COMMON.wrapper,
  implicit_array_creation_expression: COMMON.wrapper,
  binary_expression: COMMON.binary,
  conditional_expression: COMMON.choice,
  parenthesized_expression: COMMON.wrapper,
  await_expression: COMMON.wrapper,
  argument: COMMON.wrapper,
  cast_expression: COMMON.cast,
  as_expression: ["wrapper", ({ parts: [inner, type] }) => inner && { inner, type }],
  assignment_expression: COMMON.assign,
  variable_declarator: [
    "variable",
    ({ parts: [name, value], parent: list }) => {
      const head = list?.parent?.grammarKind.includes("declaration") ? list.parent : list;
      return name && head && { name, head, type: list?.parts[0], value };
    },
  ],
  parameter: COMMON.parameter,
  catch_declaration: COMMON.parameter,
  declaration_expression: COMMON.parameter,
  property_declaration: COMMON.parameter,
  foreach_statement: [
    "loop",
    ({ parts }) => {
      // A pattern, as in `foreach ((a, b) in pairs)`, has no type before it.
      const source = parts.at(-2);
      return { once: source, source, element: parts.at(-3), type: parts.at(-4) };
    },
  ],
  query_expression: ["loop", ({ parts: [from] }) => ({ once: from, source: from?.last, element: from?.field("name") })],
  from_clause: ["other"],
  for_statement: COMMON.for,
  while_statement: COMMON.loop,
  do_statement: COMMON.loop,
  if_statement: COMMON.branch,
  switch_statement: COMMON.branch,
  switch_section: ["case"],
  method_declaration: COMMON.method,
  constructor_declaration: COMMON.method,
  local_function_statement: COMMON.method,
  class_declaration: ["class", readClass],
  struct_declaration: ["class", readClass],
  interface_declaration: ["class", readClass],
  enum_declaration: ["class", readClass],
  compilation_unit: ["group"],
  global_statement: ["group"],
  namespace_declaration: ["group"],
  declaration_list: ["group"],
  preproc_if: ["group"],
  preproc_elif: ["group"],
  preproc_else: ["group"],
  field_declaration: ["field"],
  block: ["block"],
  catch_clause: ["catch"],
  comment: ["comment"],
  // Like a comment, these may stand between any two parts of a statement.
  preproc_region: ["comment"],
  preproc_endregion: ["comment"],
  preproc_pragma: ["comment"],
  preproc_nullable: ["comment"],
  preproc_line: ["comment"],
  preproc_warning: ["comment"],
  preproc_arg: ["comment"],
  using_directive: ["import"],
  lambda_expression: ["lambda"],
  anonymous_method_expression: ["lambda"],
  identifier: ["name"],
  predefined_type: ["name"],
  null_literal: ["null"],
  integer_literal: ["number"],
  real_literal: ["number"],
  return_statement: ["return"],
  expression_statement: ["statement"],
  base: ["super"],
  this: ["this"],
  throw_statement: ["throw"],
};

export const CSHARP_NAMES: NameFields = {
  invocation_expression: "function",
  object_creation_expression: "type",
  member_access_expression: "$",
  conditional_access_expression: "$",
  assignment_expression: "left",
  variable_declarator: "name",
  parameter: "name",
  catch_declaration: "name",
  declaration_expression: "name",
  property_declaration: "name",
  foreach_statement: "left",
  from_clause: "name",
  lambda_expression: "parameters",
  method_declaration: "name",
  constructor_declaration: "name",
  local_function_statement: "name",
  class_declaration: "name",
  struct_declaration: "name",
  interface_declaration: "name",
  enum_declaration: "name",
};

/** The grammar leaves `this` and `base` unnamed, so they are not among a node's parts. */
function readMember(node: Node) {
  const receiver = node.parts.length > 1 ? node.parts[0] : node.firstToken();
  const name = node.last?.grammarKind === "member_binding_expression" ? node.last.last : node.last;
  return receiver && name && { receiver, name };
}

function readClass({ parts }: Node) {
  const name = parts.find((part) => part.kind === "name");
  return name && { name, supers: parts.find((part) => part.grammarKind === "base_list")?.parts ?? [] };
}

const withoutTypeArguments = (name: Node) => (name.grammarKind === "generic_name" && name.parts[0]) || name;
