// Finds the SDK's library files on disk, and hands each to the reader for its format.
import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, sep } from "node:path";
import { Failure, getErrorCode } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { readBytes } from "../../core/text.ts";
import type { SdkLanguage, TypeListing } from "./declaration.ts";
import { m } from "./messages.ts";

export interface SdkFile {
  path: string;
  /** Changes with the file, even where a copy keeps its size and date. */
  stamp: string;
}

export const stampFile = (path: string, info: Stats): SdkFile => ({
  path,
  stamp: `${info.size} ${info.mtimeMs} ${info.ctimeMs}`,
});

/** A file or a folder that could not be read. */
export interface UnreadablePath {
  path: string;
  message: Phrase;
}

/** What slow work needs from a tool call, so that it can be cancelled and can say how far it is. */
export interface ProgressContext {
  signal: AbortSignal;
  progress?(text: Phrase): void;
}

export const MAX_LIBRARY_BYTES = 512 * 1024 * 1024;
const MAX_FOLDERS = 20_000;
const ENDINGS = { java: /\.jar$/i, csharp: /\.dll$/i };
/** `outputdir` is where Kingdee's template collects the project's own jars. */
const SKIPPED = /^(?:\..*|outputdir|node_modules|obj)$/;

/** The jars or DLLs at a path and down to `depth` folders below it. It is synchronous, which is several times faster. */
export function findLibraries(root: string, language: SdkLanguage, depth: number) {
  const files: SdkFile[] = [];
  const problems: UnreadablePath[] = [];
  const visitedFolders = new Set<string>();

  function visit(path: string, levelsLeft: number) {
    try {
      const info = statSync(path, { throwIfNoEntry: false });
      if (info?.isFile() && ENDINGS[language].test(path)) files.push(stampFile(path, info));
      if (info?.isDirectory() && levelsLeft >= 0) visitFolder(path, info, levelsLeft);
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (getErrorCode(error) === "ENOTDIR") return;
      problems.push({ path, message: m.unreadable(path, explainReadError(error)) });
    }
  }

  function visitFolder(path: string, info: Stats, levelsLeft: number) {
    // Links may lead to one folder twice. Some file systems give no inode numbers.
    const folderId = `${info.dev} ${info.ino || path}`;
    if (visitedFolders.has(folderId)) return;
    visitedFolders.add(folderId);
    if (visitedFolders.size > MAX_FOLDERS) throw new Failure("invalid_input", m.tooManyFolders(root, MAX_FOLDERS));

    const names = readdirSync(path, { withFileTypes: true })
      .filter((entry) => (entry.isFile() ? ENDINGS[language].test(entry.name) : !SKIPPED.test(entry.name)))
      .map(({ name }) => name)
      .sort();

    // Where two jars hold one class the first is taken, so the platform's own folder comes first.
    const ordered = [...names.filter((name) => name === "bos"), ...names.filter((name) => name !== "bos")];
    const prefix = path.endsWith(sep) ? path : path + sep;
    for (const name of ordered) visit(prefix + name, levelsLeft - 1);
  }

  visit(root, depth);
  return { files, problems };
}

/** Builds leave a copy of the SDK in every project's folder. Files of the same name and size are taken for copies. */
export const getCopyKey = (path: string): string =>
  `${basename(path)} ${statSync(path, { throwIfNoEntry: false })?.size}`;

const isJar = (path: string) => ENDINGS.java.test(path);

export async function listLibrary(path: string): Promise<TypeListing> {
  if (isJar(path)) return (await import("./java/jar.ts")).listJar(path);
  if (/\.(?:zip|d\.ts)$/i.test(path)) return (await import("./script/library.ts")).listDeclarations(path);
  return (await import("./dotnet/library.ts")).listAssembly(await readBytes(path, MAX_LIBRARY_BYTES));
}

/** Says in a few words why a library could not be read. */
export function explainReadError(error: unknown): string {
  const code = getErrorCode(error);
  // Node's own codes, such as ERR_OUT_OF_RANGE, come from reading past the end of a buffer.
  if (code?.startsWith("ERR_")) return "the data ends too early";
  // The system's codes, such as EACCES, are clear enough.
  if (code?.startsWith("E")) return code;

  const afterFirstSentence = /\.(?: .*)?$/s;
  return String((error as Error).message).replace(afterFirstSentence, "");
}

const REPORT_INTERVAL_MS = 1000;
/** With more files than this the wait is certain, so it is announced at once. */
const MANY_FILES = 200;

/** Call the result once for each file of a loop. It throws on cancellation, and reports progress once a second. */
export function createProgressReporter(
  { signal, progress }: ProgressContext,
  total: number,
  describe: (done: number, total: number) => Phrase,
) {
  let reportedAt = performance.now();

  return (done: number) => {
    signal.throwIfAborted();

    const isDue = performance.now() - reportedAt >= REPORT_INTERVAL_MS;
    const startsLongJob = done === 0 && total > MANY_FILES;
    if (!isDue && !startsLongJob) return;

    reportedAt = performance.now();
    progress?.(describe(done, total));
  };
}
