// Models are trained on other agents' tools, and call ours with their arguments.
import { getProperties, isRecord, type Schema } from "../core/schema.ts";

/**
 * Other names for our arguments, in lower case without `_`: `file_path` is read as `path`.
 * A synonym counts only where the tool has no argument of that name itself.
 */
const SYNONYMS: Record<string, string[]> = {
  path: ["filepath", "file", "filename", "targetfile", "absolutepath", "dirpath", "directory", "dir"],
  content: ["contents", "filetext", "text"],
  edits: ["edit", "changes", "replacements"],
  oldText: ["oldstring", "oldstr", "old", "search"],
  newText: ["newstring", "newstr", "new", "replace"],
  replaceAll: ["allowmultiple"],
  offset: ["startline", "lineoffset"],
  limit: ["nlines", "numlines"],
  command: ["cmd"],
  background: ["runinbackground", "isbackground"],
  pattern: ["query", "regex", "glob", "globpattern"],
  glob: ["include", "includepattern", "filepattern"],
  context: ["-c", "-a", "-b", "contextlines"],
  ignoreCase: ["-i", "caseinsensitive"],
};

/** These are remarks for the user, or ask for a form of result that our tools give anyway. */
const IGNORED = ["description", "explanation", "instruction", "justification", "-n", "headlimit", "limit"];

/** Arguments whose value changes with the name: `view_range: [10, 14]` is `offset: 10, limit: 5`. */
const CONVERSIONS: Record<string, (value: unknown, all: Record<string, unknown>) => Record<string, unknown>> = {
  outputmode: (mode) => ({ namesOnly: mode !== "content" }),
  casesensitive: (isSensitive) => ({ ignoreCase: String(isSensitive) === "false" }),
  endline: (last, all) => ({ limit: Number(last) - Number(all.offset ?? 1) + 1 }),
  viewrange: (range) => {
    const [first = 1, last = -1] = Array.isArray(range) ? range.map(Number) : [];
    return { offset: first, limit: last < first ? 0 : last - first + 1 };
  },
};

const simplify = (name: string) => name.toLowerCase().replaceAll("_", "");

function findOwnName(given: string, own: readonly string[]): string | undefined {
  const simple = simplify(given);
  return own.find((name) => simplify(name) === simple) ?? own.find((name) => SYNONYMS[name]?.includes(simple));
}

/** An object under the schema's own names. Each change is added to `changes`. What fits nothing is left as it is. */
export function renameArguments(given: Record<string, unknown>, schema: Schema, changes: Set<string>) {
  // Where other keys are allowed, they are meant as they are.
  if (schema.additionalProperties !== false) return given;
  const own = Object.keys(getProperties(schema));
  const result = new Map(Object.entries(given));
  renameSynonyms(result, own, changes);
  convertValues(result, own, changes);
  return wrapLoneItem(Object.fromEntries(result), schema, changes);
}

type Arguments = Map<string, unknown>;

const listUnknown = (args: Arguments, own: readonly string[]) => [...args].filter(([key]) => !own.includes(key));

function renameSynonyms(args: Arguments, own: readonly string[], changes: Set<string>): void {
  for (const [key, value] of listUnknown(args, own)) {
    const name = findOwnName(key, own);
    if (!name) continue;
    if (!args.has(name)) args.set(name, value);
    // grep's -A and -B are both our `context`, which takes the wider.
    else if (name === "context") args.set(name, Math.max(Number(value), Number(args.get(name))));
    else continue;
    args.delete(key);
    changes.add(`${key} → ${name}`);
  }
}

function convertValues(args: Arguments, own: readonly string[], changes: Set<string>): void {
  for (const [key, value] of listUnknown(args, own)) {
    const simpleKey = simplify(key);
    const convert = Object.hasOwn(CONVERSIONS, simpleKey) ? CONVERSIONS[simpleKey] : undefined;
    const converted = convert?.(value, Object.fromEntries(args)) ?? {};
    const names = Object.keys(converted);
    const fitsTool = names.length > 0 && names.every((name) => own.includes(name) && !args.has(name));

    if (fitsTool) {
      for (const name of names) args.set(name, converted[name]);
      args.delete(key);
      changes.add(`${key} → ${names.join(", ")}`);
    } else if (IGNORED.includes(simpleKey)) {
      args.delete(key);
      changes.add(`${key} ignored`);
    }
  }
}

/** `{path, oldText, newText}` is `{path, edits: [{oldText, newText}]}`: a list's one item, sent without the list. */
function wrapLoneItem(given: Record<string, unknown>, schema: Schema, changes: Set<string>): Record<string, unknown> {
  const properties = getProperties(schema);
  const unknownKeys = Object.keys(given).filter((key) => !Object.hasOwn(properties, key));
  if (unknownKeys.length === 0) return given;

  const takesUnknownKeys = ({ items }: Schema) =>
    isRecord(items) && unknownKeys.every((key) => findOwnName(key, Object.keys(getProperties(items as Schema))));
  const listName = Object.entries(properties).find(([name, list]) => !(name in given) && takesUnknownKeys(list))?.[0];
  if (!listName) return given;

  const entries = Object.entries(given);
  const item = Object.fromEntries(entries.filter(([key]) => unknownKeys.includes(key)));
  const others = Object.fromEntries(entries.filter(([key]) => !unknownKeys.includes(key)));
  changes.add(`${unknownKeys.join(", ")} → ${listName}[0]`);
  return { ...others, [listName]: [item] };
}
