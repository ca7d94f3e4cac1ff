import type { CodeLanguage } from "../languages.ts";
import type { GrammarMapping, NameFields } from "./common.ts";
import { CSHARP, CSHARP_NAMES } from "./csharp.ts";
import { JAVA, JAVA_NAMES } from "./java.ts";
import { KINGSCRIPT, KINGSCRIPT_NAMES } from "./kingscript.ts";
import { PYTHON, PYTHON_NAMES } from "./python.ts";

/** For each language, how to read the nodes of its tree-sitter grammar. */
export const GRAMMARS: Record<CodeLanguage, { mapping: GrammarMapping; nameFields: NameFields }> = {
  java: { mapping: JAVA, nameFields: JAVA_NAMES },
  csharp: { mapping: CSHARP, nameFields: CSHARP_NAMES },
  python: { mapping: PYTHON, nameFields: PYTHON_NAMES },
  kingscript: { mapping: KINGSCRIPT, nameFields: KINGSCRIPT_NAMES },
};
