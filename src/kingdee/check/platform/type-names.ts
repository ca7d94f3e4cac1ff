import { findByGrammarKind, findNodes } from "../model/search.ts";
import type { Node, SourceFile } from "../model/tree.ts";

/** Where C# writes a type, apart from what the index holds. */
const OTHER_PLACES = new Set([
  "cast_expression",
  "as_expression",
  "typeof_expression",
  "type_argument_list",
  "array_type",
]);

/** The names that a C# file writes as types: `List` and `DynamicObject` in `List<DynamicObject>[]`. */
export function listTypeNames(file: SourceFile): Node[] {
  const others = findByGrammarKind(file, OTHER_PLACES);
  const written = [
    ...findNodes(file, "variable").map((node) => node.as("variable")?.type),
    ...findNodes(file, "new").map((node) => node.as("new")?.type),
    ...findNodes(file, "loop").map((node) => node.as("loop")?.type),
    ...findNodes(file, "method").map((node) => node.field("returns")),
    ...findNodes(file, "class").flatMap((node) => node.as("class")?.supers ?? []),
    ...others.map((node) => (node.grammarKind === "as_expression" ? node.last : node.parts[0])),
  ];
  return [...new Set(written.flatMap(listNames))];
}

function listNames(type: Node | undefined): Node[] {
  if (!type) return [];
  if (type.grammarKind === "identifier" || type.grammarKind === "qualified_name") return [type];
  const isComposite = /^(?:generic_name|type_argument_list|array_type|nullable_type)$/.test(type.grammarKind);
  return isComposite ? type.parts.flatMap(listNames) : [];
}
