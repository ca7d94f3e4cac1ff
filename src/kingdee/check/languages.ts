import type { Family } from "../product.ts";

/** A larger source file is not checked. */
export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

export const CODE_LANGUAGES = ["java", "csharp", "python", "kingscript"] as const;

export type CodeLanguage = (typeof CODE_LANGUAGES)[number];

export const EXTENSIONS: Record<CodeLanguage, string> = {
  java: ".java",
  csharp: ".cs",
  python: ".py",
  kingscript: ".ts",
};

/** The language of a file, by its ending. A `.d.ts` file holds only declarations, so it has none. */
export function detectCodeLanguage(path: string): CodeLanguage | undefined {
  const name = path.toLowerCase();
  return name.endsWith(".d.ts") ? undefined : CODE_LANGUAGES.find((language) => name.endsWith(EXTENSIONS[language]));
}

export const getLanguageFamily = (language: CodeLanguage): Family =>
  language === "java" || language === "kingscript" ? "cosmic" : "enterprise";

export const isCosmic = ({ language }: { language: CodeLanguage }): boolean => getLanguageFamily(language) === "cosmic";

/** What shows that a text is written for Kingdee: its packages, or in Python also `this.View` and an event's `def`. */
const MARKS: Record<CodeLanguage, RegExp> = {
  java: /\bkd\.(?:bos|sdk)\./,
  csharp: /\bKingdee\.(?:BOS|K3)\b/,
  python: /\bKingdee\.(?:BOS|K3)\b|\bthis\.(?:View|Model|Context|ListView)\b|^def [A-Z]\w+ ?\((?:e|args)\)/m,
  kingscript: /\bfrom\s*\\?["']@(?:cosmic|constellation)\//,
};

/** Whether the text itself shows that it is written for Kingdee. */
export const hasKingdeeMarks = (language: CodeLanguage, text: string): boolean => MARKS[language].test(text);

/** Weaker signs, which count only in a Kingdee project: `import clr`, or an event that is misspelt as `def afterSave(e)`. */
const IRONPYTHON = /^import clr\b|^def [a-z]+[A-Z]\w+ ?\(e\)/m;

/**
 * A Kingdee project's Java or C# all runs on the platform. Its Python may as well be a build script for Python 3, and
 * its TypeScript a web page's.
 */
export function isPluginCode(language: CodeLanguage, text: string, family: Family | undefined): boolean {
  if (hasKingdeeMarks(language, text)) return true;
  if (language === "kingscript" || getLanguageFamily(language) !== family) return false;
  return language !== "python" || IRONPYTHON.test(text);
}
