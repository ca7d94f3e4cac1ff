// How hooks find the hook server. An address file in the home names the server's socket, and the server runs only
// while that file names it. So it ends when the home is deleted, when the hooks are uninstalled, or when it is replaced.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import { joinPatterns } from "../../../core/patterns.ts";

/**
 * Node and the libraries read these from the process's own environment, so a request cannot bring them along.
 */
const PROCESS_VARIABLE = joinPatterns(
  [
    /^(?:NODE|SSL|OPENSSL)_|_PROXY$/, // NODE_EXTRA_CA_CERTS, HTTPS_PROXY
    /^PG/, // PGPASSWORD
    /^(?:DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/, // where Linux's keychain is
    /^(?:HOME|USER|USERNAME|USERPROFILE|APPDATA)$/,
  ],
  "i",
);

const SERVER_NAME = /^[a-z\d]+$/;

const locateServerFolder = (home: string): string => join(home, "cache", "hooks");

export const pickProcessVariables = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => PROCESS_VARIABLE.test(name)));

/** Changes when the program is upgraded, rebuilt or removed. */
export const readProgramStamp = (program: string): number | undefined =>
  statSync(program, { throwIfNoEntry: false })?.ctimeMs;

/** Hooks share a server only where it behaves as their own process would: the same program, Node and variables. */
export function locateAddressFile(home: string, program: string, env: NodeJS.ProcessEnv): string {
  const variables = Object.entries(pickProcessVariables(env)).sort();
  const identity = JSON.stringify([program, readProgramStamp(program), process.version, variables]);
  return join(locateServerFolder(home), `${hashCheaply(identity)}.address`);
}

export function readServerName(addressFile: string): string | undefined {
  try {
    return SERVER_NAME.exec(readFileSync(addressFile, "utf8"))?.[0];
  } catch (error) {
    return ifMissing(error);
  }
}

/** Outside Windows it is relative to the address file's folder, because a socket's path has at most 104 bytes. */
export const nameSocket = (serverName: string): string =>
  process.platform === "win32" ? `\\\\.\\pipe\\kcode-hooks-${serverName}` : `${serverName}.socket`;

/** Each ends within a second. A later hook starts a new one. */
export const stopHookServers = (home: string): void =>
  rmSync(locateServerFolder(home), { recursive: true, force: true });

/** FNV-1a, since loading `node:crypto` would take a quarter of a hook's time. */
function hashCheaply(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16);
}
