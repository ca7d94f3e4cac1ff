// What a plain copy is made of: copied files, and links to what is too large to copy.
import { type Dirent, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, resolve } from "node:path";
import { isInside, isSecretsFile } from "../../core/paths.ts";
import { tryStat, unlessRefused } from "../../workspace/tree/fingerprint.ts";
import { isVirtualEnvironment, readFolder, walkProject } from "./contents.ts";

export type LayoutEntry =
  { type: "folder" } | { type: "file" } | { type: "link"; target: string } | { type: "text"; text: string };

/** By path in the project. A folder comes before what is in it. */
export type Layout = Map<string, LayoutEntry>;

/** Test runners and bundlers write their caches in folders such as `node_modules/.vite`. These two hold packages. */
const HIDDEN_PACKAGE_FOLDERS = [".pnpm", ".store"];
const NOT_COPIED = [".svn", ".hg", ".idea", ".kcode"];

export function planLayout(dir: string, copyDir: string, counted: ReadonlySet<string>): Layout {
  const layout: Layout = new Map();
  const share = (path: string) => void layout.set(path, { type: "link", target: join(dir, path) });

  /** A link into the project leads into the copy. That is how a workspace's packages find each other's altered code. */
  const relink = (path: string) => {
    const original = join(dir, path);
    const spelt = unlessRefused(() => readlinkSync(original));
    if (spelt === undefined) return;
    const target = resolve(dirname(original), spelt);
    const real = isAbsolute(spelt) ? (unlessRefused(() => realpathSync(target)) ?? target) : target;
    layout.set(path, { type: "link", target: isInside(dir, real) ? join(copyDir, relative(dir, real)) : target });
  };

  const addEntry = (path: string, entry: Dirent) => {
    if (entry.isSymbolicLink()) relink(path);
    else if (entry.isDirectory()) layout.set(path, { type: "folder" });
    else if (isSecretsFile(path)) share(path);
    else if (entry.isFile()) layout.set(path, { type: "file" });
  };

  const addPackages = (folder: string) => {
    layout.set(folder, { type: "folder" });
    for (const entry of readFolder(join(dir, folder))) {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) addEntry(path, entry);
      else if (entry.name.startsWith("@") || entry.name === ".bin") addPackages(path);
      else if (!entry.name.startsWith(".") || HIDDEN_PACKAGE_FOLDERS.includes(entry.name)) share(path);
    }
  };

  const addIgnored = (path: string, entry: Dirent) => {
    // A `.git` file leads to another checkout's index, which a command in the copy would then write.
    if (NOT_COPIED.includes(entry.name) || (entry.name === ".git" && !entry.isDirectory())) return;
    if (!entry.isDirectory()) return addEntry(path, entry);
    if (entry.name === "node_modules") return addPackages(path);
    if (isVirtualEnvironment(join(dir, path))) return share(path);

    layout.set(path, { type: "folder" });
    // Git finds the objects in the project through an "alternates" file, so they need no copying.
    if (/(?:^|\/)\.git\/(?:modules\/.*\/)?objects$/.test(path)) {
      layout.set(`${path}/info`, { type: "folder" });
      layout.set(`${path}/info/alternates`, { type: "text", text: `${join(dir, path)}\n` });
      return;
    }
    for (const inner of readFolder(join(dir, path))) addIgnored(posix.join(path, inner.name), inner);
  };

  for (const { path, entry, role } of walkProject(dir, counted)) {
    if (role === "counted") addEntry(path, entry);
    if (role === "ignored") addIgnored(path, entry);
  }
  return layout;
}

/**
 * After `pip install -e`, Python finds a package at the project's own path. Its parent folder in the copy must come
 * first. These are the folders that hold the top packages, and `src`.
 */
export function listImportRoots(dir: string, counted: ReadonlySet<string>): string[] {
  const roots = new Set<string>();
  for (const path of counted) {
    if (!path.endsWith(".py") || /(?:^|\/)tests?\//.test(path)) continue;
    const folder = posix.dirname(path);
    const source = path.match(/^(?:.*?\/)?src(?=\/)/)?.[0];
    const isTopPackage = path.endsWith("/__init__.py") && !counted.has(posix.join(folder, "../__init__.py"));
    if (source && !tryStat(join(dir, source, "__init__.py"))) roots.add(source);
    else if (isTopPackage) roots.add(posix.dirname(folder));
    else if (folder === ".") roots.add(".");
  }
  return [...roots];
}
