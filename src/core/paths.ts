import { homedir } from "node:os";
import path, { type PlatformPath } from "node:path";

/** Whether `target` is `folder` or lies below it. Both are absolute; on Windows, case does not matter. */
export function isInside(folder: string, target: string, platform: PlatformPath = path): boolean {
  const route = platform.relative(folder, target);
  return route !== ".." && !route.startsWith(`..${platform.sep}`) && !platform.isAbsolute(route);
}

/** A path as kcode shows and stores it: relative to the project, with forward slashes. */
export const toProjectPath = (dir: string, target: string, platform: PlatformPath = path): string =>
  platform.relative(dir, platform.resolve(dir, target)).split(platform.sep).join("/");

/** Fills in a leading `~` or `$HOME`. */
export const expandHome = (spelt: string): string => spelt.replace(/^(?:~|\$HOME)(?=$|[\\/])/, () => homedir());

const SECRETS_FILE =
  /(?:^|[\\/])(?:\.env(?![._-](?:example|sample|template|dist)$)(?:[._-][^\\/]*)?|\.envrc|\.npmrc|\.claude\.json|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|credentials(?:\.json)?|id_(?:rsa|dsa|ecdsa|ed25519)|[^\\/]*\.(?:env|pem|key|pfx|p12|jks|keystore|ppk))$|(?:^|[\\/])\.(?:ssh|aws|gnupg)[\\/]/i;

/** A file that exists to hold secrets. Reading one needs the user's yes, and searches skip it. */
export const isSecretsFile = (target: string): boolean => SECRETS_FILE.test(target);

export const findKcodeHome = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.KCODE_HOME || path.join(homedir(), ".kcode"));
