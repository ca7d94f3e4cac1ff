import { Node } from "../model/tree.ts";
import type { GrammarMapping, NameFields } from "./common.ts";
import { COMMON, listArguments, OWN_LAST_WORD, readCall } from "./common.ts";

export const CSHARP: GrammarMapping = {
  invocation_expression: ["call", readInvocation],
  object_creation_expression: ["new", ({ parts: [type, list] }) => type && { type, args: listArguments(list) }],
  member_access_expression: ["member", readMember],
  conditional_access_expression: ["member", readMember],
  element_access_expression: ["index", readIndexer],
  string_literal: COMMON.string,
  verbatim_string_literal: COMMON.stringWithoutPieces,
  raw_string_literal: COMMON.stringWithoutPieces,
  character_literal: COMMON.stringWithoutPieces,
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
  as_expression: COMMON.castWithAs,
  assignment_expression: COMMON.assign,
  variable_declarator: ["variable", readDeclarator],
  parameter: COMMON.parameter,
  catch_declaration: COMMON.parameter,
  declaration_expression: COMMON.parameter,
  property_declaration: COMMON.parameter,
  foreach_statement: ["loop", readForEach],
  query_expression: ["loop", ({ parts: [from] }) => ({ once: from, source: from?.last, element: from?.field("name") })],
  from_clause: ["other"],
  for_statement: ["loop", (node) => ({ once: node.field("initializer"), step: node.field("update") })],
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

  throw_statement: ["throw"],
};

export const CSHARP_NAMES: NameFields = {
  invocation_expression: "function",
  object_creation_expression: "type",
  member_access_expression: OWN_LAST_WORD,
  conditional_access_expression: OWN_LAST_WORD,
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

function readInvocation({ parts: [callee, list] }: Node) {
  const call = readCall(callee, list);
  return call && { ...call, name: withoutTypeArguments(call.name) };
}

function readIndexer({ parts: [receiver, list] }: Node) {
  const [key] = listArguments(list);
  return receiver && key && { receiver, key };
}

/** The declarator is `a = 1` in `static int a = 1, b = 2`. Its parent has the type, and that one's parent the modifiers. */
function readDeclarator({ parts: [name, value], parent: list }: Node) {
  const head = list?.parent?.grammarKind.includes("declaration") ? list.parent : list;
  return name && head && { name, head, type: list?.parts[0], value };
}

function readForEach({ parts }: Node) {
  // A pattern, as in `foreach ((a, b) in pairs)`, has no type before it.
  const source = parts.at(-2);
  return { once: source, source, element: parts.at(-3), type: parts.at(-4) };
}

/** The grammar treats `this` and `base` as keywords, which have no node, so one is made for them here. */
function readKeywordReceiver(member: Node): Node {
  const keyword = member.text.startsWith("base") ? "base" : "this";
  const type = { grammarKind: keyword, kind: keyword === "base" ? "super" : "this" } as const;
  return new Node(member.file, type, member.start, member.start + keyword.length, member);
}

function readMember(node: Node) {
  const receiver = node.parts.length > 1 ? node.parts[0] : readKeywordReceiver(node);
  const name = node.last?.grammarKind === "member_binding_expression" ? node.last.last : node.last;
  return receiver && name && { receiver, name };
}

function readClass({ parts }: Node) {
  const name = parts.find((part) => part.kind === "name");
  return name && { name, supers: parts.find((part) => part.grammarKind === "base_list")?.parts ?? [] };
}

const withoutTypeArguments = (name: Node) => (name.grammarKind === "generic_name" && name.parts[0]) || name;
