import { resolve, sep } from "node:path";

/** Resolves a path written on any system. One with a drive or a server stays absolute, though only Windows finds it. */
export function resolvePortablePath(folder: string, written: string): string {
  const path = written.trim().replaceAll("\\", "/");
  const isWindowsAbsolute = /^[a-z]:\//i.test(path) || isNetworkPath(path);
  return sep === "/" && isWindowsAbsolute ? path : resolve(folder, path);
}

export const isNetworkPath = (path: string) => /^[\\/]{2}/.test(path);
