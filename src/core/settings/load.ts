import { join } from "node:path";
import { Failure } from "../failure.ts";
import type { Phrase } from "../language.ts";
import type { ProjectFolders } from "../project-folders.ts";
import { isRecord } from "../schema.ts";
import { readSettingsFile, validateSettings } from "./file.ts";
import { m } from "./messages.ts";
import { SETTING_VARIABLES, SETTINGS, type Settings } from "./schema.ts";

export const getUserSettingsPath = ({ home }: ProjectFolders): string => join(home, "kcode.jsonc");

/** Later wins: the user's file, the project's, the environment, the overrides. */
export async function loadSettings(
  places: ProjectFolders,
  overrides: Settings,
): Promise<{ settings: Settings; notices: Phrase[] }> {
  const [user, project] = await Promise.all([
    readSettingsFile(places, getUserSettingsPath(places), SETTINGS, "user"),
    readSettingsFile(places, join(places.dir, "kcode.jsonc"), SETTINGS, "project"),
  ]);
  const layers = [
    user?.value,
    project?.value,
    ...readEnvironmentSettings(places.env),
    validateSettings("options", SETTINGS, overrides),
  ];
  const settings = layers.reduce<unknown>(mergeSettings, {}) as Settings;

  const { contextWindow = Infinity, outputReserve = 0 } = settings.limits ?? {};
  if (outputReserve >= contextWindow) {
    throw new Failure("invalid_project_config", m.invalid("kcode.jsonc", m.reserveTooLarge));
  }
  return { settings, notices: project?.notices ?? [] };
}

/** KCODE_PROOF_SECONDS=30 gives `{ workflow: { proofSeconds: 30 } }`. */
function readEnvironmentSettings(env: NodeJS.ProcessEnv): Settings[] {
  const layers: Settings[] = [];
  for (const [name, key] of Object.entries(SETTING_VARIABLES)) {
    const text = env[name];
    if (!text) continue;

    const isNumber = name.endsWith("_SECONDS") && /^\d+$/.test(text);
    let value: unknown = isNumber ? Number(text) : text;
    for (const part of key.split(".").reverse()) value = { [part]: value };
    layers.push(validateSettings(name, SETTINGS, value));
  }
  return layers;
}

/** Objects merge key by key; anything else is replaced. */
export function mergeSettings(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over ?? base;
  return Object.fromEntries(Object.keys({ ...base, ...over }).map((key) => [key, mergeSettings(base[key], over[key])]));
}
