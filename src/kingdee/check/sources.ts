import { statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";
import { locate } from "../../workspace/locate.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import type { KingdeeContext } from "../module.ts";
import type { Family } from "../product.ts";
import type { CheckJob } from "./job.ts";
import {
  type CodeLanguage,
  detectCodeLanguage,
  EXTENSIONS,
  getLanguageFamily,
  hasKingdeeMarks,
  isPluginCode,
  MAX_SOURCE_BYTES,
} from "./languages.ts";
import { m } from "./messages.ts";
import type { CheckArguments } from "./parameters.ts";

/** The file, or the source files below the folder; with `changed`, only those that differ from the base. */
export async function listFilesToCheck(
  args: CheckArguments,
  { project }: KingdeeContext,
  signal: AbortSignal,
): Promise<CheckJob[]> {
  const { real, path } = await locate(project.dir, args.path || ".");
  const isFolder = statSync(real).isDirectory();
  const extensions = args.language ? [EXTENSIONS[args.language]] : Object.values(EXTENSIONS);
  const files = isFolder ? await listSourceFiles(project, real, extensions, signal) : [real];
  if (files.length === 0) throw new Failure("not_found", m.noSources(path || ".", extensions));

  const onlyChanges = args.changed || args.base !== undefined;
  const baseline = onlyChanges
    ? await (await import("./baseline.ts")).openBaseline(project, { real, isFolder, base: args.base, signal })
    : undefined;

  return files.flatMap((file): CheckJob | [] => {
    const language = detectCodeLanguage(file) ?? args.language;
    if (!language) throw new Failure("invalid_input", m.unknownLanguage(path));

    const readBefore = baseline?.(file);
    if (baseline && !readBefore) return [];

    const read = async () => {
      const { text } = await readText(file, MAX_SOURCE_BYTES, project.settings.encoding);
      if (isFolder && isOtherCode(language, text)) return undefined;
      return { text, before: await readBefore?.() };
    };
    return { path: toProjectPath(project.dir, file), language, read };
  });
}

async function listSourceFiles(
  project: KingdeeContext["project"],
  folder: string,
  extensions: string[],
  signal: AbortSignal,
) {
  const files = (await listFiles(folder, { signal, extensions })).map((name) => join(folder, name));
  return files.filter((file) => detectCodeLanguage(file) && !isWithheldByRule(project, file));
}

/** Whether a file lies among plugins without being one, as a Python 3 build script or a designer's output does. */
function isOtherCode(language: CodeLanguage, text: string): boolean {
  const isGenerated = /<auto-?generated/.test(text.slice(0, 500));
  if (isGenerated) return !hasKingdeeMarks(language, text);
  return !isPluginCode(language, text, getLanguageFamily(language));
}

export async function createSnippetJob(
  { code = "", language: given, product }: CheckArguments,
  { target }: KingdeeContext,
): Promise<CheckJob> {
  if (!code.trim()) throw new Failure("invalid_call", m.nothingNamed);
  if (code.length > MAX_SOURCE_BYTES) throw new Failure("invalid_input", m.tooLarge);
  const language = given ?? guessLanguage(code, (await target(product)).family);
  if (!language) throw new Failure("invalid_call", m.nameTheLanguage);
  return { path: `snippet${EXTENSIONS[language]}`, language, isSnippet: true, read: async () => ({ text: code }) };
}

/** A line that only Python has: a `def`, a `from … import`, or an `if` that ends with a colon. */
const PYTHON_LINE = /^[ \t]*(?:def \w+ ?\(|import clr\b|from [\w.]+ import |(?:for|if|while) .*:\s*$)/m;

function guessLanguage(code: string, family: Family | undefined): CodeLanguage | undefined {
  if (hasKingdeeMarks("kingscript", code)) return "kingscript";
  if (PYTHON_LINE.test(code)) return "python";
  if (hasKingdeeMarks("java", code)) return "java";
  if (hasKingdeeMarks("csharp", code)) return "csharp";
  if (family === "enterprise") return code.includes(";") ? "csharp" : "python";
  return family && "java";
}
