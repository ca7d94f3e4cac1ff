import type { Node } from "../model/tree.ts";
import type { GrammarMapping, NameFields } from "./common.ts";
import { COMMON, OWN_LAST_WORD, readCall } from "./common.ts";

export const PYTHON: GrammarMapping = {
  call: ["call", ({ parts: [callee, list] }) => readCall(callee, list)],
  attribute: COMMON.member,
  subscript: COMMON.index,
  string: ["string", (node) => ({ pieces: listPieces(node) })],
  concatenated_string: ["string", ({ parts }) => ({ pieces: parts.flatMap(listPieces) })],
  string_content: ["text"],
  interpolation: ["wrapper", ({ parts: [inner] }) => inner && { inner }],
  list: COMMON.list,
  tuple: COMMON.list,
  binary_operator: COMMON.binary,
  boolean_operator: COMMON.binary,
  comparison_operator: COMMON.binary,
  conditional_expression: [
    "choice",
    ({ parts: [yes, condition, no] }) => yes && condition && no && { condition, values: [yes, no] },
  ],
  parenthesized_expression: COMMON.wrapper,
  keyword_argument: COMMON.wrapper,
  assignment: COMMON.assign,
  augmented_assignment: COMMON.assign,
  for_statement: ["loop", readFor],
  list_comprehension: ["loop", readComprehension],
  set_comprehension: ["loop", readComprehension],
  dictionary_comprehension: ["loop", readComprehension],
  generator_expression: ["loop", readComprehension],
  while_statement: COMMON.loop,
  if_statement: COMMON.branch,
  elif_clause: COMMON.branch,
  function_definition: COMMON.method,
  class_definition: [
    "class",
    (node) => node.parts[0] && { name: node.parts[0], supers: node.field("superclasses")?.parts ?? [] },
  ],
  module: ["group"],
  decorated_definition: ["group"],
  block: ["block"],
  except_clause: ["catch"],
  comment: ["comment"],
  line_continuation: ["comment"],
  import_statement: ["import"],
  import_from_statement: ["import"],
  lambda: ["lambda"],
  identifier: ["name"],
  none: ["null"],
  integer: ["number"],
  float: ["number"],
  return_statement: ["return"],
  expression_statement: ["statement"],
  raise_statement: ["throw"],
};

export const PYTHON_NAMES: NameFields = {
  call: "function",
  attribute: OWN_LAST_WORD,
  assignment: "left",
  augmented_assignment: "left",
  function_definition: "name",
  class_definition: "name",
};

/** The first and last parts are the quotes. */
const listPieces = (string: Node) => string.parts.slice(1, -1);

function readFor({ parts: [element, source] }: Node) {
  return { once: source, source, element };
}

function readComprehension({ parts: [, clause] }: Node) {
  return clause && readFor(clause);
}
