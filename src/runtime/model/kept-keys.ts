// Keys that the user typed and chose to keep. Each is filed under the provider or address that it was typed for.
import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { PROVIDERS } from "../../core/providers.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { arr, obj, str } from "../../core/schema.ts";
import { findChosenKeyVariable, type ModelChoice, parseProviderName } from "./endpoint.ts";

/** Which keys the keychain has, by name alone. A start that needs none of them never opens the keychain. */
const INDEX = { version: 1, schema: obj({ accounts: arr(str()) }) };

/** The keychain may ask the user at every read, so each key is read once. */
const readKeys = new WeakMap<Project, Map<string, string | undefined>>();

const loadKeychain = () => import("../../core/keychain.ts");
const findIndex = ({ home }: Project) => join(home, "keychain.json");
const listAccounts = async (project: Project) => (await readRecord(findIndex(project), INDEX))?.accounts ?? [];

/** The environment with the model's kept key, where it has no key for that model. `name` asks for another model. */
export async function addKeptKey(project: Project, choice: ModelChoice, env: NodeJS.ProcessEnv, name?: string) {
  const location = findKeyLocation(choice, name);
  if (!location || location.variables.some((variable) => env[variable]?.trim())) return env;

  const keys = readKeys.get(project) ?? new Map();
  readKeys.set(project, keys);
  if (!keys.has(location.account)) {
    if (!(await listAccounts(project)).includes(location.account)) return env;
    // With a keychain that is locked or out of reach, as over SSH, the key is missing, and is asked for as usual.
    keys.set(location.account, await (await loadKeychain()).readSecret(location.account).catch(() => undefined));
  }

  const key = keys.get(location.account);
  project.redactor.add(key);
  return key ? { ...env, [location.variables[0]]: key } : env;
}

export async function keepKey(project: Project, choice: ModelChoice, key: string): Promise<void> {
  const account = findKeyLocation(choice)?.account;
  if (!account) return;
  const accounts = [...new Set([...(await listAccounts(project)), account])];
  // The index comes first, so that the keychain never holds a key that `forgetKeys` cannot find.
  await writeRecord(findIndex(project), INDEX, { accounts });
  await (await loadKeychain()).writeSecret(account, key);
  readKeys.delete(project);
}

/** Deletes them all, and gives their names. */
export async function forgetKeys(project: Project): Promise<string[]> {
  const accounts = await listAccounts(project);
  for (const account of accounts) await (await loadKeychain()).deleteSecret(account);
  if (accounts.length) await writeRecord(findIndex(project), INDEX, { accounts: [] });
  readKeys.delete(project);
  return accounts;
}

/** A key's name in the keychain, and the environment variables that are read before it. */
function findKeyLocation(
  choice: ModelChoice,
  name?: string,
): { account: string; variables: [string, ...string[]] } | undefined {
  if (choice.baseUrl) {
    const account = URL.parse(choice.baseUrl)?.origin;
    return account ? { account, variables: [choice.apiKeyEnv ?? "KCODE_API_KEY"] } : undefined;
  }
  const provider = parseProviderName(name ?? "") ?? parseProviderName(choice.model ?? "");
  if (!provider) return undefined;
  return { account: provider, variables: [PROVIDERS[provider].keyVariable, findChosenKeyVariable(choice, provider)] };
}
