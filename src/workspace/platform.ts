// What differs on Windows. Each function takes the platform, so that all of it can be tested anywhere.
import { win32 } from "node:path";
import type { Project } from "../core/project.ts";

export type ShellKind = "bash" | "powershell";

export const WINDOWS = process.platform === "win32";

/** The language of the commands that `bash` runs. */
export const shellKind = ({ settings }: Pick<Project, "settings">, windows = WINDOWS): ShellKind =>
  settings.shell ?? (windows ? "powershell" : "bash");

/** Makes two spellings of a path comparable. */
export function foldPath(path: string, windows = WINDOWS): string {
  const slashed = path.replaceAll("\\", "/");
  return windows ? slashed.toLowerCase() : slashed;
}

const DEVICE_NAME =
  /(?:^|[\\/:])(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(?:[.:][^\\/]*)?(?:[\\/]|$)/i;

/** Opening one of these talks to a device, whatever folder it seems to be in: `NUL`, `src/con.txt`, `\\.\pipe\x`. */
export const isDevicePath = (path: string, windows = WINDOWS): boolean =>
  windows && (/^[\\/]{2}[.?][\\/]/.test(path) || DEVICE_NAME.test(path));

/** `\\?\C:\a` is `C:\a`, and `\\?\UNC\host\share` is `\\host\share`. */
export const removeLongPrefix = (path: string, windows = WINDOWS): string =>
  windows ? path.replace(/^[\\/]{2}\?[\\/](?:(?=[a-z]:[\\/])|(UNC[\\/]))/i, (_, unc) => (unc ? "\\\\" : "")) : path;

/** Where there are no drives, as in WSL, `D:/app` must not pass for a folder `D:` in the project. */
export const withDriveAsRoot = (path: string, windows = WINDOWS): string =>
  !windows && /^[a-z]:\//i.test(path) ? `/${path}` : path;

/** Merely looking at a path on another machine sends it the user's Windows login, so that waits for a yes. */
export function isForeignShare(dir: string, path: string, windows = WINDOWS): boolean {
  const findRoot = (other: string) => foldPath(win32.parse(other).root, true).replace(/\/$/, "");
  return windows && /^[\\/]{2}/.test(path) && findRoot(path) !== findRoot(dir);
}

/**
 * Whether a program could read a path differently from kcode. On Windows a colon names a stream (`a.txt:x`) or a drive's
 * current folder (`D:a`). Elsewhere a backslash is part of a name, while kcode takes it for a separator.
 */
export const isAmbiguousPath = (path: string, windows = WINDOWS): boolean =>
  windows ? path.replace(/^[a-z]:[\\/]/i, "").includes(":") : path.includes("\\");

/** The endings that make a file a program, in the order that they are tried. */
export const listProgramEndings = (name: string, windows = WINDOWS): string[] =>
  windows && !/\.(?:exe|com|cmd|bat)$/i.test(name) ? [".exe", ".com", ".cmd", ".bat"] : [""];

/** The Microsoft Store's `pwsh.exe` or `python.exe`. It can be started, but `stat` and `realpath` fail on it. */
export const isStoreAlias = (path: string, windows = WINDOWS): boolean =>
  windows && /[\\/]Microsoft[\\/]WindowsApps[\\/][^\\/]+\.exe$/i.test(path);

/** Without this variable Windows looks in the current folder first, as when `npx.cmd` calls `node`. */
export const pathOnlyLookup = (windows = WINDOWS): NodeJS.ProcessEnv =>
  windows ? { NoDefaultCurrentDirectoryInExePath: "1" } : {};

/** The name under which a variable is set. Windows ignores case, but a copy of the environment does not. */
export const findVariableName = (env: NodeJS.ProcessEnv, name: string, windows = WINDOWS): string => {
  if (!windows) return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
};

/** A program that comes with Windows, by its full path so that none in the project can stand in for it. */
export const locateSystemProgram = (path: string, env: NodeJS.ProcessEnv = process.env): string =>
  win32.join(env[findVariableName(env, "SystemRoot", true)] ?? "C:\\Windows", "System32", path);

export const isBatchFile = (file: string, windows = WINDOWS): boolean => windows && /\.(?:cmd|bat)$/i.test(file);

/** The call that ends a process and its descendants. */
export const buildTaskkillCall = (pid: number, env?: NodeJS.ProcessEnv) => ({
  file: locateSystemProgram("taskkill.exe", env),
  args: ["/PID", String(pid), "/T", "/F"],
});

/** Version 5.1, which every Windows has. */
export const locateWindowsPowerShell = (env: NodeJS.ProcessEnv): string =>
  locateSystemProgram("WindowsPowerShell\\v1.0\\powershell.exe", env);
