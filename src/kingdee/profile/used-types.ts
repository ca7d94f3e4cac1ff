import type { ChangedFile } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";

const SYNTAX: Record<SdkLanguage, { file: RegExp; namespace: RegExp; qualified: RegExp }> = {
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
  const types: string[] = [];
  for (const language of ["java", "csharp"] as const) {
    const uses = changes.filter(({ path }) => SYNTAX[language].file.test(path)).map((file) => usesIn(file, language));
    const written = uses.flatMap(({ qualified }) => qualified);
    if (written.length === 0 && !uses.some(({ namespaces }) => namespaces.length)) continue;
    const { sdk } = await (await import("../sdk/lookup.ts")).openSdk(project, language, { signal });
    try {
      // A type that KingScript's declarations lack cannot be looked up. kd_check reports it as unchecked.
      types.push(...written.filter((type) => !sdk?.isPartial || sdk.has(type)));
      for (const { namespaces, newNamespaces, names } of uses) {
        const candidates = names.flatMap((name) => namespaces.map((namespace) => `${namespace}.${name}`));
        types.push(...(sdk ? candidates.filter(sdk.has) : newNamespaces.map((namespace) => `${namespace}.*`)));
      }
    } finally {
      sdk?.close();
    }
  }
  return [...new Set(types)];
}

function usesIn({ before = "", after = "" }: ChangedFile, language: SdkLanguage) {
  const { namespace, qualified } = SYNTAX[language];
  const old = new Set(rowsOf(before));
  const rows = rowsOf(after);
  const [whole, added] = [rows.join("\n"), rows.filter((row) => !old.has(row)).join("\n")];
  const namespacesIn = (code: string) => [...code.matchAll(namespace)].map(([, name = ""]) => name);
  const declared = new Set(whole.match(/(?<=\b(?:class|interface|enum|struct) )\w+/g));
  // After a dot comes a member, which may be named like a type.
  const plain = new Set(added.replace(/^(?:namespace|using(?! *\(| var)) .*/gm, "").match(/(?<![\w.])[A-Z]\w*/g));
  const imported = (whole.match(qualified) ?? []).filter((type) => plain.has(type.slice(type.lastIndexOf(".") + 1)));
  return {
    qualified: [...(added.match(qualified) ?? []), ...(language === "java" ? imported : [])],
    namespaces: namespacesIn(whole),
    newNamespaces: namespacesIn(added),
    names: [...plain].filter((name) => !declared.has(name)),
  };
}

const rowsOf = (text: string) =>
  text
    .replace(/"(?:[^"\\\n]|\\.){0,2000}"|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "")
    .split("\n")
    .map((row) => row.trim());
