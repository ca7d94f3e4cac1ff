import { join } from "node:path";
import pLimit from "p-limit";
import type { Project } from "../../core/project.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";
import { ripgrepFiles } from "../../workspace/ripgrep.ts";
import { explainFileFailure } from "../check/each-file.ts";
import { detectCodeLanguage, hasKingdeeMarks, MAX_SOURCE_BYTES } from "../check/languages.ts";
import { m as checkMessages } from "../check/messages.ts";
import type { SourceFile } from "../check/model/tree.ts";
import { parseSource } from "../check/parser/parse.ts";
import { ParserPool } from "../check/parser/pool.ts";
import type { UncheckedFile } from "../findings/report.ts";
import { type CodeUses, findConstantUses, findSpeltUses, type SharedConstant } from "./in-code.ts";
import { findInSql, isColumnAmong } from "./in-sql.ts";
import type { FieldNames } from "./names.ts";
import { locateOffset, type Use } from "./use.ts";

const SQL_FILE = /\.k?sql$/i;
const WHOLE_WORD_SEARCH = ["--files-with-matches", "--fixed-strings", "--ignore-case", "--no-unicode", "--word-regexp"];

/**
 * Every use of a field in the project. Only the files that hold one of its names are parsed; then those that hold the
 * name of a constant which was found, and so on until no new constant turns up.
 */
export async function searchUses(names: FieldNames, project: Project, signal: AbortSignal) {
  const search = new UseSearch(project, signal);

  const paths = await search.listFilesWith([...names.keys, ...names.columns]);
  await search.searchCode(paths, (file) => [findSpeltUses(file, names)]);
  await search.searchScripts(paths, names);

  for (let constants = search.takeNewConstants(); constants.length > 0; constants = search.takeNewConstants()) {
    const users = await search.listFilesWith(constants.map(({ name }) => name));
    await search.searchCode(users, (file) =>
      constants
        .filter(({ path }) => detectCodeLanguage(path) === file.language)
        .map((constant) => findConstantUses(file, constant)),
    );
  }
  return search.getResult();
}

/** What one search has found so far. A file may be searched several times, so each thing is kept under a key. */
class UseSearch {
  private readonly project: Project;
  private readonly signal: AbortSignal;
  private readonly uses = new Map<string, Use>();
  private readonly unchecked = new Map<string, UncheckedFile>();
  private readonly constants = new Map<string, SharedConstant>();
  private takenConstantCount = 0;

  constructor(project: Project, signal: AbortSignal) {
    this.project = project;
    this.signal = signal;
  }

  async listFilesWith(words: string[]): Promise<string[]> {
    const patterns = [...new Set(words)].map((word) => `--regexp=${word}`);
    const paths = await ripgrepFiles([...WHOLE_WORD_SEARCH, ...patterns], this.project.dir, this.signal);
    return paths.filter((path) => !isWithheldByRule(this.project, path));
  }

  /** Parses those of the files that are code, and keeps what `findUses` finds in each. */
  async searchCode(paths: string[], findUses: (file: SourceFile) => CodeUses[]): Promise<void> {
    const pool = new ParserPool(paths.length, this.signal);
    try {
      await pLimit(pool.concurrency).map(paths, async (path) => {
        const language = detectCodeLanguage(path);
        if (!language) return;

        await this.withText(path, async (text) => {
          if (language === "kingscript" && isOtherTypeScript(text)) return;
          const { file, errorLine } = await parseSource({ path, language, text }, { pool });
          if (errorLine) this.unchecked.set(path, { path, reason: checkMessages.syntaxError(errorLine) });
          for (const found of findUses(file)) this.keep(found);
        });
      });
    } finally {
      pool.close();
    }
  }

  /** Searches those of the files that are SQL scripts. */
  async searchScripts(paths: string[], names: FieldNames): Promise<void> {
    for (const path of paths.filter((name) => SQL_FILE.test(name))) {
      await this.withText(path, (text) => this.keep({ uses: searchScript(path, text, names), constants: [] }));
    }
  }

  /** The constants that have been found since the last call. */
  takeNewConstants(): SharedConstant[] {
    const fresh = [...this.constants.values()].slice(this.takenConstantCount);
    this.takenConstantCount = this.constants.size;
    return fresh;
  }

  getResult() {
    const unchecked = [...this.unchecked.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    return { uses: [...this.uses.values()], unchecked };
  }

  /** A file that cannot be read or followed is listed as unchecked, and the search goes on. */
  private async withText(path: string, work: (text: string) => void | Promise<void>) {
    this.signal.throwIfAborted();
    try {
      const { text } = await readText(join(this.project.dir, path), MAX_SOURCE_BYTES, this.project.settings.encoding);
      await work(text);
    } catch (error) {
      this.signal.throwIfAborted();
      this.unchecked.set(path, { path, reason: explainFileFailure(error) });
    }
  }

  private keep({ uses, constants }: CodeUses) {
    for (const use of uses) this.uses.set(`${use.path} ${use.line} ${use.column} ${use.access}`, use);
    for (const constant of constants)
      this.constants.set(`${constant.path} ${constant.owner} ${constant.name}`, constant);
  }
}

/** TypeScript that imports only from elsewhere is a web page's. A script's constants may be in a file with no imports. */
const isOtherTypeScript = (text: string) => !hasKingdeeMarks("kingscript", text) && /^\s*import\b/m.test(text);

function searchScript(path: string, text: string, { columns }: FieldNames): Use[] {
  const lineEnds = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  return findInSql(text, (token) => isColumnAmong(columns, token)).map(({ offset, access }) => ({
    path,
    ...locateOffset(text, lineEnds, offset),
    access,
  }));
}
