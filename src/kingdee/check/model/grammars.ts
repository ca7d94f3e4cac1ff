import type { Grammar } from "../../../workspace/syntax.ts";
import type { CodeLanguage } from "../languages.ts";
import { CSHARP, CSHARP_NAMES } from "./csharp.ts";
import { JAVA, JAVA_NAMES } from "./java.ts";
import { KINGSCRIPT, KINGSCRIPT_NAMES } from "./kingscript.ts";
import { PYTHON, PYTHON_NAMES } from "./python.ts";
import type { GrammarMapping, NameFields } from "./shapes.ts";

const describe = (parser: Grammar, root: string, dialect: GrammarMapping, nameFields: NameFields) => ({
  parser,
  root,
  dialect: new Map(Object.entries(dialect)),
  nameFields: new Map(Object.entries(nameFields)),
});

/** For each language: its parser, the kind of its root node, and how to read its nodes. */
export const GRAMMARS = {
  java: describe("java", "program", JAVA, JAVA_NAMES),
  csharp: describe("csharp", "compilation_unit", CSHARP, CSHARP_NAMES),
  python: describe("python", "module", PYTHON, PYTHON_NAMES),
  kingscript: describe("TypeScript", "program", KINGSCRIPT, KINGSCRIPT_NAMES),
} satisfies Record<CodeLanguage, unknown>;
