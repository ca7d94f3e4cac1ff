import { readFile, realpath } from "node:fs/promises";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, ifMissing } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { resolvePackageFile } from "../../core/package.ts";
import { encodeText, readText } from "../../core/text.ts";
import { WINDOWS } from "../../workspace/platform.ts";
import type { HookDialect } from "./dialects/dialect.ts";
import { chooseTimeout, JSON_FORMAT, TOML_FORMAT } from "./formats.ts";
import { m } from "./messages.ts";

export const HOOK_ACTIONS = ["install", "uninstall", "status"] as const;

/** Changes kcode's hooks in one agent's settings, and nothing else there. */
export async function setUpHooks(
  action: (typeof HOOK_ACTIONS)[number],
  agent: string,
  dialect: HookDialect,
  env: NodeJS.ProcessEnv,
): Promise<{ file: string; installed: boolean; message: Phrase }> {
  const file = dialect.locateSettings(env);
  // A link into a folder of dotfiles stays a link.
  const target = (await realpath(file).catch(ifMissing)) ?? file;
  const stored = await readText(target).catch(ifMissing);
  const format = file.endsWith(".toml") ? TOML_FORMAT : JSON_FORMAT;
  const text = stored?.text ?? "";

  const command = buildHookCommand(agent);
  const wanted =
    action === "uninstall" ? [] : dialect.events.map((event) => `${event} ${chooseTimeout(event)} ${command}`);
  const isAsWanted = (source: string) => format.listHooks(source).sort().join() === wanted.sort().join();
  const orUnreadable = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw new Failure("invalid_input", m.unreadable(file, (error as Error).message.split("\n")[0] ?? ""));
    }
  };

  const installed = orUnreadable(() => format.listHooks(text)).length > 0;
  if (isAsWanted(text)) return { file, installed, message: installed ? m.present(file) : m.absent(file) };
  if (action === "status") return { file, installed, message: installed ? m.outdated(file) : m.absent(file) };

  const changed = orUnreadable(() => {
    const bare = format.removeHooks(text);
    const result = action === "install" ? format.addHooks(bare, dialect.events, command) : bare;
    // The text is edited in place, so it is parsed again to be sure that the edit did what was meant.
    if (!isAsWanted(result)) throw new Error("hooks");
    return result;
  });
  await writeAtomic(target, stored ? encodeText(changed, stored) : changed, 0o600, async () => {
    const now = await readFile(target).catch(ifMissing);
    if (now && !stored?.bytes.equals(now)) throw new Failure("busy", m.changed(file));
  });

  const message = action === "install" ? joinPhrases([m.installed(file), dialect.afterInstall], " ") : m.removed(file);
  return { file, installed: action === "install", message };
}

/** Windows' agents use cmd, PowerShell or Git Bash, and a quoted program is not a command in all three. */
export function buildHookCommand(
  agent: string,
  program = resolvePackageFile("dist/lib/kcode.js"),
  windows = WINDOWS,
): string {
  const quote = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;
  const start = windows ? `node "${program.replaceAll("\\", "/")}"` : `${quote(process.execPath)} ${quote(program)}`;
  return `${start} hooks run ${agent}`;
}
