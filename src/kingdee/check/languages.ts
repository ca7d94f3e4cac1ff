import type { Family } from "../subject.ts";

export const LANGUAGES = ["java", "csharp", "python", "kingscript"] as const;

export type CodeLanguage = (typeof LANGUAGES)[number];

export const EXTENSIONS: Record<CodeLanguage, string> = {
  java: ".java",
  csharp: ".cs",
  python: ".py",
  kingscript: ".ts",
};

/** A `.d.ts` file only declares, as the SDK's own do. */
export function detectCodeLanguage(path: string): CodeLanguage | undefined {
  const name = path.toLowerCase();
  return name.endsWith(".d.ts") ? undefined : LANGUAGES.find((language) => name.endsWith(EXTENSIONS[language]));
}

export const getFamily = (language: CodeLanguage): Family =>
  language === "java" || language === "kingscript" ? "cosmic" : "enterprise";

export const isCosmic = ({ language }: { language: CodeLanguage }): boolean => getFamily(language) === "cosmic";

const MARKS: Record<CodeLanguage, RegExp> = {
  java: /\bkd\.(?:bos|sdk)\./,
  csharp: /\bKingdee\.(?:BOS|K3)\b/,
  python: /\bKingdee\.(?:BOS|K3)\b|\bthis\.(?:View|Model|Context|ListView)\b|^def [A-Z]\w+ ?\((?:e|args)\)/m,
  kingscript: /\bfrom\s*\\?["']@(?:cosmic|constellation)\//,
};

/** Whether the text itself shows that it is written for Kingdee. */
export const isMarked = (language: CodeLanguage, text: string): boolean => MARKS[language].test(text);

const IRONPYTHON = /^import clr\b|^def [a-z]+[A-Z]\w+ ?\(e\)/m;

/**
 * A Kingdee project's Java or C# all runs on the platform. Its Python may as well be a build script for Python 3, and
 * its TypeScript a web page's.
 */
export function isPluginCode(language: CodeLanguage, text: string, family: Family | undefined): boolean {
  if (isMarked(language, text)) return true;
  if (language === "kingscript" || getFamily(language) !== family) return false;
  return language !== "python" || IRONPYTHON.test(text);
}
