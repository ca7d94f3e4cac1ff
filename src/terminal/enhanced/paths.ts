import { readdir } from "node:fs/promises";
import { posix, resolve } from "node:path";
import type { AutocompleteItem } from "@earendil-works/pi-tui/dist/autocomplete.js";
import { MENTION } from "../../core/mentions.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import { escapeControls } from "../escape.ts";

const MAX_ITEMS = 50;
/** How long a listing of the project is used before it is made again. */
const FRESH_MS = 10_000;

/** Offers the entries of the folder that is typed, then any file of the project whose path contains the text. */
export function createPathCompleter(dir: string): (typed: string, signal: AbortSignal) => Promise<AutocompleteItem[]> {
  let listing: { files: Promise<string[]>; at: number } | undefined;

  async function findPathsContaining(text: string, signal: AbortSignal): Promise<string[]> {
    if (!listing || performance.now() - listing.at > FRESH_MS) {
      listing = { files: orNone(listFiles(dir, { signal: AbortSignal.timeout(FRESH_MS) })), at: performance.now() };
    }
    // The editor asks for one list at a time, so a listing that the next key made useless must not hold it up.
    const dropped = new Promise<string[]>((done) => signal.addEventListener("abort", () => done([])));
    const found = (await Promise.race([listing.files, dropped])).filter((path) => path.toLowerCase().includes(text));
    return [...found.filter((path) => posix.basename(path).toLowerCase().includes(text)), ...found];
  }

  return async (typed, signal) => {
    const text = typed.replaceAll("\\", "/");
    const folder = text.slice(0, text.lastIndexOf("/") + 1);
    const start = text.slice(folder.length).toLowerCase();
    const entries = (await orNone(readdir(resolve(dir, folder), { withFileTypes: true })))
      .filter(({ name }) => name.toLowerCase().startsWith(start) && (start || !name.startsWith(".")))
      .map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
    const elsewhere = start ? await findPathsContaining(text.toLowerCase(), signal) : [];
    const paths = new Set([...entries, ...elsewhere]);
    return [...paths].slice(0, MAX_ITEMS).filter(canBeMentioned).map(toCompletionItem);
  };
}

/** A folder that is half typed, or cannot be read, has nothing to offer. */
const orNone = <T>(items: Promise<T[]>): Promise<T[]> => items.catch(() => []);

const canBeMentioned = (path: string) => escapeControls(path) === path && !/["\n\t]/.test(path);

/** A folder's mention stays open, to go on inside it. */
function toCompletionItem(path: string): AutocompleteItem {
  const mention = `@${path}`;
  const needsQuotes = mention.match(MENTION)?.[0] !== mention;
  const quote = needsQuotes ? '"' : "";
  const isFolder = path.endsWith("/");
  return {
    value: `@${quote}${path}${isFolder ? "" : `${quote} `}`,
    label: posix.basename(path) + (isFolder ? "/" : ""),
    description: posix.dirname(path) === "." ? undefined : path,
  };
}
