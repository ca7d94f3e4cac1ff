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
  const folders = new Set<string>();

  function visit(path: string, levels: number) {
    try {
      const info = statSync(path, { throwIfNoEntry: false });
      if (info?.isFile() && ENDINGS[language].test(path)) {
        files.push(stampFile(path, info));
      }
      if (!info?.isDirectory() || levels < 0 || folders.has(`${info.dev} ${info.ino || path}`)) return;
      if (folders.add(`${info.dev} ${info.ino || path}`).size > MAX_FOLDERS) {
        throw new Failure("invalid_input", m.tooManyFolders(root, MAX_FOLDERS));
      }
      const names = readdirSync(path, { withFileTypes: true })
        .filter((entry) => (entry.isFile() ? ENDINGS[language].test(entry.name) : !SKIPPED.test(entry.name)))
        .map(({ name }) => name);
      // The platform's own folder first: where two jars hold one class, the first is taken.
      for (const name of new Set([...names.filter((name) => name === "bos"), ...names.sort()])) {
        visit(path.endsWith(sep) ? path + name : path + sep + name, levels - 1);
      }
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (getErrorCode(error) !== "ENOTDIR")
        problems.push({ path, message: m.unreadable(path, explainReadError(error)) });
    }
  }

  visit(root, depth);
  return { files, problems };
}

/** Builds leave a copy of the SDK in every project's folder. Files that agree in this are taken for such copies. */
export const getCopyKey = (path: string): string =>
  `${basename(path)} ${statSync(path, { throwIfNoEntry: false })?.size}`;

const isJar = (path: string) => ENDINGS.java.test(path);

export async function listLibrary(path: string): Promise<TypeListing> {
  if (isJar(path)) return (await import("./java/jar.ts")).listJar(path);
  if (/\.(?:zip|d\.ts)$/i.test(path)) return (await import("./script/library.ts")).listDeclarations(path);
  return (await import("./dotnet/library.ts")).listAssembly(await readBytes(path, MAX_LIBRARY_BYTES));
}

export function explainReadError(error: unknown): string {
  const code = getErrorCode(error);
  if (code?.startsWith("ERR_")) return "the data ends too early";
  return code?.startsWith("E") ? code : String((error as Error).message).replace(/\.(?: .*)?$/s, "");
}

const REPORT_MS = 1000;

/** For a loop over files: stops it when cancelled, and tells how far it is once it has taken a while. */
export function createProgressReporter(
  { signal, progress }: ProgressContext,
  total: number,
  text: (done: number, total: number) => Phrase,
) {
  let last = performance.now();
  return (done: number) => {
    signal.throwIfAborted();
    if (performance.now() - last < REPORT_MS && !(done === 0 && total > 200)) return;
    last = performance.now();
    progress?.(text(done, total));
  };
}
