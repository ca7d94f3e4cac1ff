import type { ChangedFile } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";

interface Syntax {
  file: RegExp;
  /** An import of a whole SDK namespace: `import kd.bos.form.*` gives "kd.bos.form". */
  namespace: RegExp;
  /** An SDK type by its full name, such as `kd.bos.form.IFormView`. */
  qualified: RegExp;
}

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.){0,2000}"|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DECLARED_TYPE = /(?<=\b(?:class|interface|enum|struct) )\w+/g;
/** C#'s `namespace A.B` and `using A.B`, but not the statements `using (…)` and `using var`. */
const NAMESPACE_LINE = /^(?:namespace|using(?! *\(| var)) .*/gm;
/** A capitalised name. After a dot it would be a member, so `DB.Execute` gives only "DB". */
const SIMPLE_TYPE_NAME = /(?<![\w.])[A-Z]\w*/g;

const SYNTAX: Record<SdkLanguage, Syntax> = {
  java: {
    file: /\.java$/i,
    namespace: /^import\s+(kd\.(?:bos|sdk)(?:\.[a-z]\w*)*)\.\*/gm,
    qualified: /\bkd\.(?:bos|sdk)\.(?:[a-z]\w*\.)*[A-Z]\w*/g,
  },
  csharp: {
    file: /\.cs$/i,
    namespace: /^(?:global\s+)?using\s+(Kingdee\.[\w.]+)\s*;/gm,
    qualified: /(?<!(?:using|namespace)\s{1,9})\bKingdee\.(?:BOS|K3)\.[\w.]*\w/g,
  },
};

export const isCode = (path: string): boolean => Object.values(SYNTAX).some(({ file }) => file.test(path));

/**
 * The SDK types that the new lines use. Only the SDK can say which plain names belong to a `using` or a wildcard import.
 * Where it is not found, a newly imported namespace is given as `name.*`.
 */
export async function listUsedTypes(project: Project, changes: ChangedFile[], signal: AbortSignal): Promise<string[]> {
  const javaTypes = await listUsedInLanguage(project, "java", changes, signal);
  const csharpTypes = await listUsedInLanguage(project, "csharp", changes, signal);
  return [...new Set([...javaTypes, ...csharpTypes])];
}

async function listUsedInLanguage(
  project: Project,
  language: SdkLanguage,
  changes: ChangedFile[],
  signal: AbortSignal,
): Promise<string[]> {
  const files = changes.filter(({ path }) => SYNTAX[language].file.test(path));
  const uses = files.map((file) => readNewUses(file, language));
  const fullNames = uses.flatMap((use) => use.fullNames);
  const importsNamespaces = uses.some(({ namespaces }) => namespaces.length > 0);
  if (fullNames.length === 0 && !importsNamespaces) return [];

  const { openSdk } = await import("../sdk/lookup.ts");
  const { sdk } = await openSdk(project, language, { signal });
  if (!sdk) {
    const wildcards = uses.flatMap(({ newNamespaces }) => newNamespaces.map((namespace) => `${namespace}.*`));
    return [...fullNames, ...wildcards];
  }

  try {
    // A type that KingScript's declarations lack cannot be looked up. kd_check reports it as unchecked.
    const checkable = sdk.isPartial ? fullNames.filter(sdk.has) : fullNames;
    const candidates = uses.flatMap(({ namespaces, simpleNames }) =>
      simpleNames.flatMap((name) => namespaces.map((namespace) => `${namespace}.${name}`)),
    );
    return [...checkable, ...candidates.filter(sdk.has)];
  } finally {
    sdk.close();
  }
}

/** The names in a file's new lines, and the SDK namespaces that they may come from. */
function readNewUses({ before = "", after = "" }: ChangedFile, language: SdkLanguage) {
  const { namespace, qualified } = SYNTAX[language];
  const listNamespaces = (code: string) => [...code.matchAll(namespace)].map(([, name = ""]) => name);

  const oldLines = new Set(listCodeLines(before));
  const lines = listCodeLines(after);
  const allCode = lines.join("\n");
  const newCode = lines.filter((line) => !oldLines.has(line)).join("\n");

  const declared = new Set(allCode.match(DECLARED_TYPE));
  const simpleNames = new Set(newCode.replace(NAMESPACE_LINE, "").match(SIMPLE_TYPE_NAME));
  const fullNames: string[] = [...(newCode.match(qualified) ?? [])];

  // In Java a new line may use a type that an old line imports.
  if (language === "java") {
    const imported = allCode.match(qualified) ?? [];
    fullNames.push(...imported.filter((type) => simpleNames.has(type.slice(type.lastIndexOf(".") + 1))));
  }

  return {
    fullNames,
    simpleNames: [...simpleNames].filter((name) => !declared.has(name)),
    namespaces: listNamespaces(allCode),
    newNamespaces: listNamespaces(newCode),
  };
}

const listCodeLines = (source: string) =>
  source
    .replace(STRING_OR_COMMENT, "")
    .split("\n")
    .map((line) => line.trim());
