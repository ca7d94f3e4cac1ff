// Reads the permissions, hooks and instruction lists out of the settings files that `findSetupFiles` found.
import { join } from "node:path";
import { Failure, ifMissing, toFailure } from "../failure.ts";
import type { Phrase } from "../language.ts";
import { toProjectPath } from "../paths.ts";
import type { ProjectFolders } from "../project-folders.ts";
import { isRecord } from "../schema.ts";
import { MAX_SETTINGS_BYTES, parseJsonc } from "../settings/file.ts";
import type { Settings } from "../settings/schema.ts";
import { isTrusted } from "../settings/trust.ts";
import { readText } from "../text.ts";
import { type PathAnchors, parseClaudeRule } from "./claude-rules.ts";
import { getUserFolder, type SetupFile } from "./files.ts";
import { type Hook, parseHooks } from "./hooks.ts";
import { m } from "./messages.ts";
import { parseOpencodeRule } from "./opencode-rules.ts";
import type { PermissionRule, RuleList } from "./rules.ts";

/** What the user and the project have set up, for kcode or for another agent. */
export interface ImportedSetup {
  /** One list for each file. `findRulesInForce` judges by them. */
  ruleLists: RuleList[];
  /** Only those that may run: none from a file that is not trusted. */
  hooks: Hook[];
  /** OpenCode's `instructions`, as paths or globs. */
  instructions: { pattern: string; file: SetupFile }[];
  /** What each file holds that kcode does not use, for `kcode doctor`. */
  unused: { path: string; keys: string[] }[];
  notices: Phrase[];
}

interface Contents {
  rules: PermissionRule[];
  hooks: Hook[];
  instructions: string[];
  unused: string[];
}

type Json = Record<string, unknown>;

export async function loadSetup(
  places: ProjectFolders,
  others: SetupFile[],
  overrides: Settings,
): Promise<ImportedSetup> {
  const { dir, home, env } = places;
  const own = (path: string, owner: SetupFile["owner"]): SetupFile => ({ path, owner, format: "kcode", base: dir });
  const files = [own(join(home, "kcode.jsonc"), "user"), ...others, own(join(dir, "kcode.jsonc"), "project")];
  const notices: Phrase[] = [];
  const sources = await Promise.all(files.map(async (file) => ({ file, json: await readJson(file, notices) })));
  sources.push({ file: own("options", "user"), json: { hooks: overrides.hooks } });

  const lists: RuleList[] = [];
  const found: Pick<ImportedSetup, "hooks" | "instructions" | "unused"> = { hooks: [], instructions: [], unused: [] };
  let areClaudeHooksOff = false;
  for (const { file, json } of sources) {
    const { path, base, owner, format } = file;
    const anchors = { source: path, base, current: owner === "user" ? dir : base, user: getUserFolder(env) };
    const { rules, hooks, instructions, unused } = READERS[format](json, file, anchors);
    const isUsers = owner === "user";
    const switchesHooks = typeof json.disableAllHooks === "boolean";

    const keysNeedingTrust: string[] = [];
    // The user's own allowances wait for trust too: `npm test` in a clone runs whatever the clone says.
    if (rules.some(({ action }) => action === "allow")) keysNeedingTrust.push("allow");
    if (!isUsers && hooks.length > 0) keysNeedingTrust.push("hooks");
    if (!isUsers && switchesHooks) keysNeedingTrust.push("disableAllHooks");
    const trusted = keysNeedingTrust.length === 0 || (await isTrusted(places, path, "rules"));

    if (!trusted && isUsers) {
      // A notice about the user's own file would come in every project, so only `kcode doctor` tells of it.
      unused.push("allow (kcode trust)");
    } else if (!trusted && format !== "kcode") {
      // For kcode.jsonc, loading its settings has already given this notice.
      notices.push(m.waitsForTrust(toProjectPath(dir, path), keysNeedingTrust.join(", ")));
    }

    if (switchesHooks && (trusted || isUsers)) areClaudeHooksOff = json.disableAllHooks === true;
    lists.push({ rules, trusted });
    if (trusted) found.hooks.push(...hooks);
    found.instructions.push(...instructions.map((pattern) => ({ pattern, file })));
    if (unused.length > 0) found.unused.push({ path, keys: [...new Set(unused)] });
  }

  const hooks = found.hooks.filter(({ file }) => !(areClaudeHooksOff && file.format === "claude"));
  return { ...found, hooks, ruleLists: lists, notices };
}

/** A broken file is passed over with a notice, unless that would drop a denial. */
async function readJson({ path, format }: SetupFile, notices: Phrase[]): Promise<Json> {
  let text = "";
  try {
    text = (await readText(path, MAX_SETTINGS_BYTES).catch(ifMissing))?.text ?? "{}";
    return asRecord(await parseJsonc(path, text));
  } catch (error) {
    const fault = toFailure(error).text;
    if (/\bdeny\b/.test(text)) throw new Failure("invalid_project_config", m.denialsUnreadable(fault));
    // OpenCode's files are read for their commands too, and reported there.
    if (format === "claude") notices.push(fault);
    return {};
  }
}

const READERS: Record<SetupFile["format"], (json: Json, file: SetupFile, anchors: PathAnchors) => Contents> = {
  kcode: (json, file, anchors) => ({ ...parseHooks(json.hooks, file, anchors), rules: [], instructions: [] }),
  claude: readClaudeSettings,
  opencode: readOpencodeSettings,
};

function readClaudeSettings(json: Json, file: SetupFile, anchors: PathAnchors): Contents {
  const permissions = asRecord(json.permissions);
  const parsed = parseHooks(json.hooks, file, anchors);
  const unused = [
    ...listOtherKeys(json, ["$schema", "permissions", "hooks", "disableAllHooks"]),
    ...listOtherKeys(permissions, ["allow", "ask", "deny"]).map((key) => `permissions.${key}`),
    ...parsed.unused,
  ];

  // The user's own hooks were written for Claude Code, and nobody has agreed to their running in another program.
  const hooks = file.owner === "project" ? parsed.hooks : [];
  if (file.owner === "user") unused.push(...parsed.hooks.map(({ event }) => `hooks.${event}`));

  // In this order the last match is the strictest, which is the one that Claude Code takes.
  const rules: PermissionRule[] = [];
  for (const action of ["allow", "ask", "deny"] as const) {
    for (const text of asList(permissions[action])) {
      const parsedRules = parseClaudeRule(text, action, anchors);
      if (parsedRules.length === 0) unused.push(`permissions.${action}: ${text}`);
      rules.push(...parsedRules);
    }
  }
  return { rules, hooks, instructions: [], unused };
}

function readOpencodeSettings(json: Json, _file: SetupFile, anchors: PathAnchors): Contents {
  const used = ["$schema", "permission", "tools", "instructions", "command", "agent", "mcp", "mcpServers"];
  const isUrl = (entry: string) => /^https?:\/\//.test(entry);
  const listed = asList(json.instructions);
  const unused = [...listOtherKeys(json, used), ...listed.filter(isUrl).map((url) => `instructions: ${url}`)];

  // `tools` is the older form. A tool that is switched on there is offered, which allows nothing.
  const rules: PermissionRule[] = [];
  for (const [name, isOn] of Object.entries(asRecord(json.tools))) {
    for (const rule of parseOpencodeRule(name, "*", "deny", anchors)) {
      rules.push(isOn ? { ...rule, action: "usual" } : rule);
    }
  }

  for (const [name, given] of listByPattern(json.permission ?? {})) {
    for (const [pattern, action] of listByPattern(given)) {
      const parsedRules = parseOpencodeRule(name, pattern, action, anchors);
      if (parsedRules.length === 0) unused.push(`permission.${name}`);
      rules.push(...parsedRules);
    }
  }
  return { rules, hooks: [], instructions: listed.filter((entry) => !isUrl(entry)), unused };
}

/** A bare "deny" is short for `{ "*": "deny" }`. */
const listByPattern = (given: unknown) => Object.entries(isRecord(given) ? given : { "*": given });

const asRecord = (value: unknown): Json => (isRecord(value) ? value : {});
const asList = (value: unknown): string[] =>
  [value ?? []].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));
const listOtherKeys = (json: Json, known: string[]) => Object.keys(json).filter((key) => !known.includes(key));
