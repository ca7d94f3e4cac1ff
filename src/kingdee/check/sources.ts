import { statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";
import { locate } from "../../workspace/locate.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import type { Family, SubjectContext } from "../subject.ts";
import type { CheckArguments } from "./index.ts";
import type { CheckJob } from "./job.ts";
import { type CodeLanguage, detectCodeLanguage, EXTENSIONS, getFamily, isMarked, isPluginCode } from "./languages.ts";
import { m } from "./messages.ts";

export const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

/** The file, or the source files below the folder; with `changed`, only those that differ from the base. */
export async function filesToCheck(
  args: CheckArguments,
  { project }: SubjectContext,
  signal: AbortSignal,
): Promise<CheckJob[]> {
  const { real, path } = await locate(project.dir, args.path || ".");
  const isFolder = statSync(real).isDirectory();
  const extensions = args.language ? [EXTENSIONS[args.language]] : Object.values(EXTENSIONS);
  const listed = isFolder ? await listFiles(real, { signal, extensions }) : [];
  const readable = listed.filter((name) => !isWithheldByRule(project, join(real, name)));
  const files = isFolder ? readable.filter(detectCodeLanguage).map((name) => join(real, name)) : [real];
  if (files.length === 0) throw new Failure("not_found", m.noSources(path || ".", extensions));

  const onlyChanges = args.changed || args.base !== undefined;
  const baseline =
    onlyChanges &&
    (await (await import("./baseline.ts")).openBaseline(project, { real, isFolder, base: args.base, signal }));
  return files.flatMap((file): CheckJob | [] => {
    const language = detectCodeLanguage(file) ?? args.language;
    if (!language) throw new Failure("invalid_input", m.unknownLanguage(path));
    const before = baseline ? baseline(file) : undefined;
    if (baseline && !before) return [];
    const read = async () => {
      const { text } = await readText(file, MAX_SOURCE_BYTES, project.settings.encoding);
      if (isFolder && isBystander(language, text)) return undefined;
      return { text, before: await before?.() };
    };
    return { path: toProjectPath(project.dir, file), language, read };
  });
}

/** What lies among plugins without being one: a build script for Python 3, or a designer's or a web service's output. */
const isBystander = (language: CodeLanguage, text: string) =>
  /<auto-?generated/.test(text.slice(0, 500))
    ? !isMarked(language, text)
    : !isPluginCode(language, text, getFamily(language));

export async function snippetToCheck(
  { code = "", language: given, product }: CheckArguments,
  { target }: SubjectContext,
): Promise<CheckJob> {
  if (!code.trim()) throw new Failure("invalid_call", m.nothingNamed);
  if (code.length > MAX_SOURCE_BYTES) throw new Failure("invalid_input", m.tooLarge);
  const language = given ?? guessLanguage(code, (await target(product)).family);
  if (!language) throw new Failure("invalid_call", m.nameTheLanguage);
  return { path: `snippet${EXTENSIONS[language]}`, language, isSnippet: true, read: async () => ({ text: code }) };
}

function guessLanguage(code: string, family: Family | undefined): CodeLanguage | undefined {
  if (isMarked("kingscript", code)) return "kingscript";
  if (/^[ \t]*(?:def \w+ ?\(|import clr\b|from [\w.]+ import |(?:for|if|while) .*:\s*$)/m.test(code)) return "python";
  if (isMarked("java", code)) return "java";
  if (isMarked("csharp", code)) return "csharp";
  if (family === "enterprise") return code.includes(";") ? "csharp" : "python";
  return family && "java";
}
