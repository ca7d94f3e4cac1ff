import { join } from "node:path";
import { toFailure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";
import { ripgrepFiles } from "../../workspace/ripgrep.ts";
import { BATCHES_IN_FLIGHT, batchesOf } from "../check/batches.ts";
import { type CodeLanguage, detectCodeLanguage, isMarked } from "../check/languages.ts";
import { m as checkMessages } from "../check/messages.ts";
import type { SourceFile } from "../check/model/file.ts";
import { parseSource } from "../check/model/parse.ts";
import { parseStored } from "../check/model/stored.ts";
import { MAX_SOURCE_BYTES } from "../check/sources.ts";
import type { UncheckedFile } from "../findings/report.ts";
import { type CodeUses, findConstantUses, findSpeltUses, type SharedConstant } from "./in-code.ts";
import { findInSql, isColumnAmong } from "./in-sql.ts";
import type { FieldNames } from "./names.ts";
import { locateOffset, type Use } from "./use.ts";

const SQL_FILE = /\.k?sql$/i;

/**
 * Every use of a field in the project. Only the files that hold one of its names are parsed; then those that hold the
 * name of a constant which was found, and so on until no new constant turns up.
 */
export async function searchUses(names: FieldNames, project: Project, signal: AbortSignal) {
  const folder = project.dir;
  const uses = new Map<string, Use>();
  const unchecked = new Map<string, UncheckedFile>();
  const constants = new Map<string, SharedConstant>();

  const giveUpOn = (path: string) => (error: unknown) => {
    unchecked.set(path, { path, reason: error instanceof RangeError ? checkMessages.tooDeep : toFailure(error).text });
  };
  const read = (path: string) =>
    readText(join(folder, path), MAX_SOURCE_BYTES, project.settings.encoding).catch(giveUpOn(path));

  async function searchBatch(language: CodeLanguage, paths: string[], search: (file: SourceFile) => CodeUses[]) {
    const sources = [];
    for (const path of paths) {
      const content = await read(path);
      if (!content) continue;
      const { text, encoding, bom } = content;
      // A web page's TypeScript is no plugin, but a script's constants may be in a file that imports nothing.
      if (language === "kingscript" && !isMarked(language, text) && /^\s*import\b/m.test(text)) continue;
      sources.push({
        path,
        language,
        text,
        stored: encoding === "utf-8" ? { real: join(folder, path), bom } : undefined,
      });
    }
    const findParsed = await parseStored(language, sources);
    for (const source of sources) {
      signal.throwIfAborted();
      try {
        const { file, faultLine } = findParsed(source) ?? (await parseSource(source, false));
        if (faultLine) unchecked.set(file.path, { path: file.path, reason: checkMessages.syntaxError(faultLine) });
        search(file).forEach(keep);
      } catch (error) {
        giveUpOn(source.path)(error);
      }
    }
  }

  function keep(found: CodeUses) {
    for (const use of found.uses) uses.set(`${use.path} ${use.line} ${use.column} ${use.access}`, use);
    for (const constant of found.constants)
      constants.set(`${constant.path} ${constant.owner} ${constant.name}`, constant);
  }

  async function searchFilesWith(words: string[], search: (file: SourceFile) => CodeUses[]) {
    const patterns = [...new Set(words)].map((word) => `--regexp=${word}`);
    const options = ["--files-with-matches", "--fixed-strings", "--ignore-case", "--no-unicode", "--word-regexp"];
    const matching = await ripgrepFiles([...options, ...patterns], folder, signal);
    const paths = matching.filter((path) => !isWithheldByRule(project, path));
    const files = paths.flatMap((path) => {
      const language = detectCodeLanguage(path);
      return language ? { path, language } : [];
    });
    const queue = batchesOf(files).values();
    const work = async () => {
      for (const { batch, language } of queue)
        await searchBatch(
          language,
          batch.map(({ path }) => path),
          search,
        );
    };
    await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, work));
    return paths;
  }

  const paths = await searchFilesWith([...names.keys, ...names.columns], (file) => [findSpeltUses(file, names)]);
  for (const path of paths.filter((name) => SQL_FILE.test(name))) {
    keep({ uses: searchScript(path, (await read(path))?.text ?? "", names), constants: [] });
  }
  for (let followed = 0; followed < constants.size; ) {
    const fresh = [...constants.values()].slice(followed);
    followed = constants.size;
    const inSameLanguage = (file: SourceFile) => fresh.filter(({ path }) => detectCodeLanguage(path) === file.language);
    await searchFilesWith(
      fresh.map(({ name }) => name),
      (file) => inSameLanguage(file).map((constant) => findConstantUses(file, constant)),
    );
  }
  return { uses: [...uses.values()], unchecked: [...unchecked.values()] };
}

function searchScript(path: string, text: string, { columns }: FieldNames): Use[] {
  const lineEnds = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  return findInSql(text, (token) => isColumnAmong(columns, token)).map(({ offset, access }) => ({
    path,
    ...locateOffset(text, lineEnds, offset),
    access,
  }));
}
