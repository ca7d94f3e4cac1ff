import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Family } from "./product.ts";

/** A file with such a name and such text in its first bytes shows that the project is written for that family. */
interface Marker {
  file: RegExp;
  text: RegExp;
  family: Family;
}

// The texts are ASCII, so they are found in UTF-8 and GBK alike without decoding.
const MARKERS: Marker[] = [
  { file: /^gradle\.properties$/, text: /systemProp\.(?:kddt_version|cosmic_home)/, family: "cosmic" },
  { file: /^cosmic\.json$/, text: /COSMIC_DEVELOPER_FLAG/, family: "cosmic" },
  { file: /^ok-cosmic\.json$/, text: /\{/, family: "cosmic" },
  { file: /^script_modules\.zip$/, text: /^PK/, family: "cosmic" },
  { file: /\.csproj$/i, text: /Kingdee\.(?:BOS|K3)/, family: "enterprise" },
  { file: /\.java$/i, text: /import\s+(?:static\s+)?kd\.(?:bos|sdk)\./, family: "cosmic" },
  { file: /(?<!\.d)\.ts$/i, text: /from\s*["']@cosmic\/bos-/, family: "cosmic" },
  { file: /\.cs$/i, text: /using\s+Kingdee\.(?:BOS|K3)/, family: "enterprise" },
  { file: /\.py$/i, text: /clr\.AddReference\w*\(\s*["']Kingdee\.|from\s+Kingdee\./, family: "enterprise" },
];

const SKIPPED_FOLDER = /^(?:\..*|node_modules|bin|obj|build|dist|out|target|packages|vendor|venv|__pycache__)$/;

// Every conversation pays for this, so it looks at a sample: a few files of each folder, nearest the root first.
const MAX_FOLDERS = 300;
const MAX_FILES = 60;
const FILES_PER_FOLDER = 4;
const HEAD_BYTES = 8192;

/** Which of Kingdee's platforms a checkout is written for, if any. */
export async function detectFamily(dir: string): Promise<Family | undefined> {
  let foldersLeft = MAX_FOLDERS;
  let filesLeft = MAX_FILES;
  let level = [dir];

  while (level.length > 0 && filesLeft > 0) {
    const listings = await Promise.all(level.map(listFolder));
    const candidates = listings.flatMap((listing) => listing.candidates).slice(0, filesLeft);
    foldersLeft -= level.length;
    filesLeft -= candidates.length;

    const families = await Promise.all(candidates.map(detectFileFamily));
    const found = families.find(Boolean);
    if (found) return found;

    // A level may use half of what is left, so that a wide one does not hide the deep folders of a Java package.
    level = listings.flatMap((listing) => listing.folders).slice(0, Math.ceil(foldersLeft / 2));
  }
  return undefined;
}

/** A folder that cannot be read is treated as empty. */
async function listFolder(folder: string) {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const files = entries.filter((entry) => entry.isFile());
  return {
    folders: entries
      .filter((entry) => entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name))
      .map(({ name }) => join(folder, name)),
    candidates: MARKERS.flatMap((marker) =>
      files
        .filter(({ name }) => marker.file.test(name))
        .slice(0, FILES_PER_FOLDER)
        .map(({ name }) => ({ path: join(folder, name), marker })),
    ),
  };
}

async function detectFileFamily({ path, marker }: { path: string; marker: Marker }) {
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES).finally(() => file.close());
  return head && marker.text.test(head.buffer.toString("latin1")) ? marker.family : undefined;
}
