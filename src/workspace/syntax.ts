import bash from "@ast-grep/lang-bash";
import csharp from "@ast-grep/lang-csharp";
import go from "@ast-grep/lang-go";
import java from "@ast-grep/lang-java";
import python from "@ast-grep/lang-python";
import rust from "@ast-grep/lang-rust";
import { parse, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";

// ast-grep takes only one registration a process, so every grammar is named here. Import this file lazily.
const GRAMMARS = { bash, csharp, go, java, python, rust };
registerDynamicLanguage(GRAMMARS);

/** The last three are built into ast-grep. */
export type Grammar = keyof typeof GRAMMARS | "JavaScript" | "TypeScript" | "Tsx";
export type { SgNode };

export const parseSyntax = (grammar: Grammar, source: string): SgNode => parse(grammar, source).root();
