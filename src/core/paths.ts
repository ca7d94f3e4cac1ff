import { homedir } from "node:os";
import path, { type PlatformPath } from "node:path";
import { joinPatterns } from "./patterns.ts";

/** Whether `target` is `folder` or lies below it. Both are absolute; on Windows, case does not matter. */
export function isInside(folder: string, target: string, platform: PlatformPath = path): boolean {
  const route = platform.relative(folder, target);
  return route !== ".." && !route.startsWith(`..${platform.sep}`) && !platform.isAbsolute(route);
}

/** A path as kcode shows and stores it: relative to the project, with forward slashes. */
export const toProjectPath = (dir: string, target: string, platform: PlatformPath = path): string =>
  platform.relative(dir, platform.resolve(dir, target)).split(platform.sep).join("/");

/** Fills in a leading `~` or `$HOME`. */
export const expandHome = (written: string): string => written.replace(/^(?:~|\$HOME)(?=$|[\\/])/, () => homedir());

const SECRETS_FILE_NAME = joinPatterns([
  /\.env(?![._-](?:example|sample|template|dist)$)(?:[._-][^\\/]*)?/, // .env and .env.local, but not .env.example
  /\.envrc|\.npmrc|\.claude\.json|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(?:\.json)?/, // tools' logins
  /id_(?:rsa|dsa|ecdsa|ed25519)/, // SSH keys
  /[^\\/]*\.(?:env|pem|key|pfx|p12|jks|keystore|ppk)/, // prod.env, server.pem
]);
const SECRETS_FOLDER_NAME = /\.(?:ssh|aws|gnupg)/;
const SECRETS_FILE = new RegExp(
  String.raw`(?:^|[\\/])(?:(?:${SECRETS_FILE_NAME.source})$|${SECRETS_FOLDER_NAME.source}[\\/])`,
  "i",
);

/** A file that exists to hold secrets. Reading one needs the user's yes, and searches skip it. */
export const isSecretsFile = (target: string): boolean => SECRETS_FILE.test(target);

export const findKcodeHome = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.KCODE_HOME || path.join(homedir(), ".kcode"));
