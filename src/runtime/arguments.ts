// Checks a tool call's arguments, and repairs the slips that models and typed lines commonly make.

import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import { parseJson } from "../core/records.ts";
import { compile, getProperties, isRecord, type Schema } from "../core/schema.ts";
import type { Tool } from "../core/tool.ts";
import { describeValidationErrors } from "../core/validation-errors.ts";
import { renameArguments } from "./argument-names.ts";
import { m } from "./messages.ts";

const compileLoosely = (schema: Schema) => compile(schema, { coerce: true, unresolvedRefs: "reject" });
const validators = new WeakMap<Schema, ReturnType<typeof compileLoosely>>();

/** Arguments as the tool wants them, with a note of each thing that was read otherwise than it was sent. */
export function parseToolArguments(tool: Tool, raw: unknown): { args: unknown; notes: Phrase[] } {
  const renamed = new Set<string>();
  const args = checkArguments(tool, raw, renamed);
  const notes = renamed.size > 0 ? [m.argumentsRenamed([...renamed].join("; "))] : [];
  const corrected = tool.correct?.(args);
  return corrected ? { args: corrected.args, notes: [...notes, corrected.note] } : { args, notes };
}

/** Typed lines and careless models send numbers and lists as text. */
function checkArguments({ name, parameters, server }: Tool, raw: unknown, renamed: Set<string>): unknown {
  const validator = validators.get(parameters) ?? compileLoosely(parameters);
  validators.set(parameters, validator);
  if (validator.check(raw)) return raw;
  // What an MCP server's names mean is not for us to guess.
  const result = validator.parse(repairValue(raw, parameters, server ? undefined : renamed));
  if (result.ok) return result.value;
  const names = Object.keys(getProperties(parameters)).join(", ") || "-";
  throw new Failure("invalid_call", m.badArguments(name, describeValidationErrors(result.errors), names));
}

const requestSchemas = new WeakMap<Schema, Schema>();

/** A schema as every request carries it. `additionalProperties: false` is left out to save tokens, and is still checked. */
export function toRequestSchema(schema: Schema): Schema {
  const dropClosedMark = (key: string, value: unknown) =>
    key === "additionalProperties" && value === false ? undefined : value;
  const shorter: Schema = requestSchemas.get(schema) ?? JSON.parse(JSON.stringify(schema, dropClosedMark));
  requestSchemas.set(schema, shorter);
  return shorter;
}

/**
 * Drops nulls, which coercion would turn into the word "null", and reads lists and objects that came as JSON text.
 * With `renamed`, it also takes other agents' names, and lists there what it changed.
 */
function repairValue(value: unknown, schema: Schema = {}, renamed?: Set<string>): unknown {
  const wantsJson = schema.type === "array" || schema.type === "object";
  let parsed = value;
  if (wantsJson && typeof value === "string") parsed = parseJson(escapeControls(value)) ?? value;

  const items = schema.items as Schema | undefined;
  if (Array.isArray(parsed)) return parsed.map((item) => repairValue(item, items, renamed));
  if (!isRecord(parsed)) return parsed;
  if (items?.type === "object") return [repairValue(parsed, items, renamed)];

  const present = Object.fromEntries(Object.entries(parsed).filter(([, item]) => item !== null));
  const named = renamed ? renameArguments(present, schema, renamed) : present;
  const properties = getProperties(schema);
  return Object.fromEntries(
    Object.entries(named).map(([key, item]) => [key, repairValue(item, properties[key], renamed)]),
  );
}

/** A string in JSON text, with its quotes. The closing quote may be missing. */
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;

/**
 * JSON that a model sends as text often has real line breaks and tabs inside its strings. Nothing else is repaired,
 * because JSON with other faults may have been cut short.
 */
const escapeControls = (json: string) =>
  json.replace(JSON_STRING, (text) => text.replace(/[\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1)));
