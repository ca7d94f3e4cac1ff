import { realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { Failure, ifMissing } from "../failure.ts";
import type { Phrase } from "../language.ts";
import { expandHome, isInside, isSecretsFile } from "../paths.ts";
import type { ProjectFolders } from "../project-folders.ts";
import { parseJson } from "../records.ts";
import { compile, getProperties, isRecord, type Schema } from "../schema.ts";
import { readText } from "../text.ts";
import { describeValidationErrors } from "../validation-errors.ts";
import { m } from "./messages.ts";
import { isTrusted } from "./trust.ts";

export const MAX_SETTINGS_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 32;
const REFERENCE = /(\{(?:env|file):[^}]+\})/;
/** The name of a variable, key or header that holds a credential. */
export const SECRET_NAME = /key|token|secret|passw|pwd|auth|credential/i;

/**
 * Reads a JSONC settings file, fills in its `{env:}` and `{file:}` references and checks it.
 * Where the owner is the project and the file is not trusted, what needs trust is left out, with a notice.
 */
export async function readSettingsFile<T>(
  places: ProjectFolders,
  path: string,
  schema: Schema<T>,
  owner: "user" | "project",
): Promise<{ value: T; notices: Phrase[] } | undefined> {
  const file = await readText(path, MAX_SETTINGS_BYTES).catch((error) => {
    if (error instanceof Failure) throw new Failure("invalid_project_config", error.text);
    return ifMissing(error);
  });
  if (!file) return undefined;

  const trusted = owner === "user" || (await isTrusted(places, path));
  const withheldKeys: string[] = [];

  async function needsTrust(value: unknown, valueSchema: Schema | undefined): Promise<boolean> {
    const texts = [value].flat().filter((item) => typeof item === "string");
    return Boolean(valueSchema?.["x-needs-trust"]) || readsOutsideProject(places, path, texts);
  }

  /** Gives the value with its references filled in, or undefined where it is left out. */
  async function visit(value: unknown, valueSchema: Schema | undefined, keys: string[], depth = 0): Promise<unknown> {
    if (depth > MAX_DEPTH) throw createTooDeepFailure(path);
    const key = keys.join(".");
    if (!trusted && (await needsTrust(value, valueSchema))) {
      withheldKeys.push(key);
      return undefined;
    }

    if (typeof value === "string") return fillReferences(places, path, key, value);
    if (Array.isArray(value)) {
      return Promise.all(value.map((item) => visit(item, valueSchema?.items as Schema, keys, depth + 1)));
    }
    if (!isRecord(value)) return value;

    // An open object belongs to another program, so its other keys are not kcode's to read or to refuse.
    const isOpenObject = valueSchema?.properties && valueSchema.additionalProperties !== false;
    const entries: [string, unknown][] = [];
    for (const [name, item] of Object.entries(value)) {
      const childSchema = findChildSchema(valueSchema, name);
      if (!childSchema && isOpenObject) continue;
      const filled = await visit(item, childSchema, [...keys, name], depth + 1);
      if (filled !== undefined) entries.push([name, filled]);
    }
    return Object.fromEntries(entries);
  }

  const filled = await visit(await parseJsonc(path, file.text), schema, []);
  const notices = withheldKeys.length > 0 ? [m.withheld(path, withheldKeys.join(", "))] : [];
  return { value: validateSettings(path, schema, filled), notices };
}

/** `source` names where the value came from, for the message of the Failure. */
export function validateSettings<T>(source: string, schema: Schema<T>, value: unknown): T {
  const result = compile(narrowToKeys(schema, value)).validate(value);
  if (result.ok) return result.value;
  const faults = result.errors.map((error) => {
    if (error.keyword !== "additionalProperties") return error;
    const parent = error.path.split("/").slice(1, -1).reduce<Schema | undefined>(findChildSchema, schema);
    return { ...error, message: `unknown key, expected one of ${Object.keys(getProperties(parent ?? {})).join(", ")}` };
  });
  throw new Failure("invalid_project_config", m.invalid(source, describeValidationErrors(faults)));
}

/** Compiling a schema is most of the cost of a check, so the properties that the value lacks are left out. */
function narrowToKeys<T>(schema: Schema<T>, value: unknown): Schema<T> {
  if (!isRecord(value) || !schema.properties) return schema;
  const given = Object.entries(getProperties(schema)).filter(([key]) => key in value);
  return { ...schema, properties: Object.fromEntries(given) };
}

const createTooDeepFailure = (path: string) => new Failure("invalid_project_config", m.tooDeep(path, MAX_DEPTH));

function findChildSchema(schema: Schema | undefined, name: string): Schema | undefined {
  const child = schema && (getProperties(schema)[name] ?? schema.additionalProperties);
  return isRecord(child) ? child : undefined;
}

export async function parseJsonc(path: string, text: string): Promise<unknown> {
  // Most files are plain JSON, and need not load the parser.
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (cause) {
    throw cause instanceof RangeError ? createTooDeepFailure(path) : cause;
  }
  const [error] = errors;
  if (!error) return value ?? {};
  const line = text.slice(0, error.offset).split("\n").length;
  throw new Failure("invalid_project_config", m.syntax(path, line, printParseErrorCode(error.error)));
}

/** Splits "Bearer {env:KEY}" into plain text, which has no `kind`, and references. */
function splitReferences(text: string): { part: string; kind?: string; name: string }[] {
  return text.split(REFERENCE).map((part, index) => {
    // Splitting on a captured pattern puts the references at the odd places.
    if (index % 2 === 0) return { part, name: "" };
    const [, kind, name = ""] = part.match(/^\{(env|file):(.*)\}$/s) ?? [];
    return { part, kind, name };
  });
}

const resolveReference = (path: string, name: string) => resolve(dirname(path), expandHome(name));

/** Whether any of the texts reads the environment, a secrets file or a file outside the project. */
async function readsOutsideProject({ dir }: ProjectFolders, path: string, texts: string[]): Promise<boolean> {
  for (const { kind, name } of texts.flatMap(splitReferences)) {
    if (kind === "env") return true;
    if (kind !== "file") continue;
    const target = resolveReference(path, name);
    if (!isInside(dir, target)) return true;
    const real = (await realpath(target).catch(ifMissing)) ?? target;
    if (!isInside(dir, real) || isSecretsFile(real)) return true;
  }
  return false;
}

async function fillReferences(
  { env, redactor }: ProjectFolders,
  path: string,
  key: string,
  text: string,
): Promise<string> {
  const parts = splitReferences(text).map(async ({ part, kind, name }) => {
    if (!kind) return part;
    const value = kind === "env" ? (env[name] ?? "") : await readReference(path, key, name);
    // A variable's name tells whether it holds a credential. For a file, the setting's own name does.
    const label = kind === "env" ? name : key.slice(key.lastIndexOf(".") + 1);
    if (SECRET_NAME.test(label)) redactor.add(value);
    return value;
  });
  return (await Promise.all(parts)).join("");
}

async function readReference(path: string, key: string, name: string): Promise<string> {
  try {
    const { text } = await readText(resolveReference(path, name), MAX_SETTINGS_BYTES);
    return text.trim();
  } catch (cause) {
    throw new Failure("invalid_project_config", m.unreadable(path, key, name), { cause });
  }
}
