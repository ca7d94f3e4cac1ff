import { cachedPerFile } from "./cached.ts";
import { findNodes, findWordOffsets } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";

export interface Import {
  node: Node;
  /** The full name of what is imported; for a wildcard, of the package, namespace or type that it opens. */
  target: string;
  /** The name that it goes by in this file. A wildcard has none. */
  alias?: string;
  /** It imports a type's members, as Java's `import static` does. */
  isStatic: boolean;
}

const READERS = { java: readJava, csharp: readCsharp, python: readPython, kingscript: readKingScript };

export const findImports = cachedPerFile((file): Import[] => findNodes(file, "import").flatMap(READERS[file.language]));

/** The full name behind an imported name: `kd.bos.orm.ORM` for `ORM`. */
export const resolveImport = (file: SourceFile, alias: string): string | undefined => mapAliases(file).get(alias);

const mapAliases = cachedPerFile((file) => new Map(findImports(file).map(({ alias, target }) => [alias, target])));

/** A Java file's package declaration. */
export const findPackage = cachedPerFile(
  (file): Node | undefined =>
    findWordOffsets(file, "package")
      .map((offset) => file.root.childAt(offset))
      .find((node) => node?.grammarKind === "package_declaration")?.last,
);

export const getLastSegment = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

function readJava(node: Node): Import[] {
  const [, isStatic, target = "", star] = node.text.match(/^import\s+(static\s+)?([^\s;*]*[^\s;*.])(\.\*)?/) ?? [];
  return [{ node, target, alias: star ? undefined : getLastSegment(target), isStatic: Boolean(isStatic) }];
}

function readCsharp(node: Node): Import[] {
  const [, isStatic, alias, target = ""] = node.text.match(/using\s+(static\s+)?(?:(\w+)\s*=\s*)?([\w.]+)/) ?? [];
  return [{ node, target, alias, isStatic: Boolean(isStatic) }];
}

function readPython(node: Node): Import[] {
  const from = node.grammarKind === "import_from_statement" ? node.parts[0]?.text : undefined;
  return node.parts.slice(from ? 1 : 0).map((part) => {
    if (part.text === "*") return { node, target: from ?? "", isStatic: false };
    const [name = "", alias = name] = part.text.split(/\s+as\s+/);
    return { node, target: from ? `${from}.${name}` : name, alias, isStatic: false };
  });
}

/** `import { QFilter } from "@cosmic/bos-core/kd/bos/orm/query"` imports the Java class kd.bos.orm.query.QFilter. */
function readKingScript(node: Node): Import[] {
  const module = node.field("source")?.text.slice(1, -1) ?? "";
  const javaPath = /^@(?:cosmic|constellation)\/[^/]+\/((?:kd|javax?|com|org)\/.+)/.exec(module)?.[1];
  // A package that is named like a reserved word, such as `function`, has an underscore after it.
  const home = javaPath?.replace(/_?(?:\/|$)/g, ".") ?? `${module}/`;
  const lists = node.parts[0]?.parts.filter(({ grammarKind }) => grammarKind === "named_imports") ?? [];
  return lists
    .flatMap(({ parts }) => parts)
    .map((item) => ({ node: item, target: home + item.parts[0]?.text, alias: item.last?.text, isStatic: false }));
}
