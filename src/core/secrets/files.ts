import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expandHome, isSecretsFile } from "../paths.ts";
import { decodeText } from "../text.ts";
import { splitPaths } from "./source.ts";

const MAX_FOLDERS = 200;
/** A larger one is a bundle of public certificates, or no secrets file at all. */
const MAX_BYTES = 64 * 1024;
const GENERATED = /^(?:\.git|\.svn|\.kcode|\.?venv|node_modules|target|build|dist|bin|obj|__pycache__)$/;

/**
 * Follows a project's secrets files. Each call gives those that are new or have changed, among the ones in the
 * project's top folders and the ones that `mentioned`, a path or a command, names.
 */
export function followSecretsFiles(dir: string): (mentioned: string) => { path: string; text: string }[] {
  const versions = new Map<string, string>();
  let maxFolders = MAX_FOLDERS;
  return (mentioned) => {
    const named = splitPaths(mentioned).filter((path) => path.length < 500 && isSecretsFile(path));
    const paths = [...versions.keys(), ...listSecretsFiles(dir, maxFolders), ...named.map(expandHome)];
    // The walk is made once. After it, only the project's own folder is listed.
    maxFolders = 1;

    return [...new Set(paths.map((path) => resolve(dir, path)))].flatMap((path) => {
      const text = readIfChanged(path, versions);
      return text ? [{ path, text }] : [];
    });
  };
}

/** Breadth first, so that the folders nearest the top are the ones that count. */
function listSecretsFiles(dir: string, maxFolders: number): string[] {
  const folders = [dir];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of listFolder(folder)) {
      if (!entry.isDirectory()) {
        if (isSecretsFile(entry.name)) files.push(join(folder, entry.name));
      } else if (folders.length < maxFolders && !GENERATED.test(entry.name)) {
        folders.push(join(folder, entry.name));
      }
    }
  }
  return files;
}

// What kcode cannot open, its tools cannot show either, so a failure below hides nothing.
function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function readIfChanged(path: string, versions: Map<string, string>): string | undefined {
  try {
    const info = statSync(path);
    const version = `${info.size} ${info.mtimeMs} ${info.ctimeMs}`;
    if (!info.isFile() || info.size > MAX_BYTES || versions.get(path) === version) return undefined;
    versions.set(path, version);
    // Key stores are binary, and telling so would load the encoding detector.
    return /\.(?:pfx|p12|jks|keystore)$/i.test(path) ? undefined : decodeText(readFileSync(path))?.text;
  } catch {
    return undefined;
  }
}
