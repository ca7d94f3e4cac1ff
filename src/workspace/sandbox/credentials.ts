import { readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { type DecodedText, decodeText } from "../../core/text.ts";

/** What a home folder holds besides the secrets files at its top, such as `.ssh` and `.netrc`. */
const CREDENTIALS = {
  clouds: [".azure", ".aliyun", ".tccli", ".hcloud", ".ossutilconfig", ".s3cfg", ".config/gcloud", ".config/rclone"],
  servers: [".kube", ".docker", ".config/containers", ".terraform.d", ".vault-token", ".my.cnf", ".mylogin.cnf"],
  repositories: [".config/gh", ".config/glab-cli", ".config/git/credentials", ".subversion/auth"],
  registries: [
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".m2/settings-security.xml",
    ".cache/huggingface/token",
    ".config/pypoetry/auth.toml",
  ],
  agents: [".kcode", ".claude", ".codex", ".gemini", ".qwen", ".kimi", ".pi", ".local/share/opencode"],
  keyrings: [".password-store", ".local/share/keyrings", ".local/share/kwalletd", ".Xauthority", "Library/Keychains"],
  browsers: [
    ".mozilla",
    ".config/google-chrome",
    ".config/chromium",
    ".config/microsoft-edge",
    "Library/Application Support/Google/Chrome",
    "Library/Application Support/Firefox",
  ],
  histories: [".bash_history", ".zsh_history", ".psql_history", ".mysql_history", ".python_history"],
};

/** Build tools take their mirrors from these, so a command gets a copy with the passwords masked. */
const TOOL_SETTINGS = [
  ".npmrc",
  ".yarnrc.yml",
  ".m2/settings.xml",
  ".gradle/gradle.properties",
  ".nuget/NuGet/NuGet.Config",
  ".config/pip/pip.conf",
  ".pip/pip.conf",
  ".gitconfig",
];

/** $HOME, which most programs use, and the account's own home, which Java uses. They seldom differ. */
export function findHomes({ env }: Pick<Project, "env">): { home: string; accountHome: string } {
  const home = env.HOME || homedir();
  try {
    return { home, accountHome: userInfo().homedir };
  } catch {
    // A container may run under a number that has no account.
    return { home, accountHome: home };
  }
}

export const listCredentials = (home: string): string[] =>
  Object.values(CREDENTIALS).flatMap((paths) => paths.map((path) => join(home, path)));

export const listToolSettings = (home: string): string[] => TOOL_SETTINGS.map((path) => join(home, path));

/** Undefined for a file that is missing, or that kcode cannot read and so no command can. */
export function readSettings(path: string): DecodedText | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EACCES", "EISDIR"].includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}
