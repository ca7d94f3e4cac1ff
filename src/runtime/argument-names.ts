// Models are trained on other agents' tools, and call ours with their arguments.
import { getProperties, isRecord, type Schema } from "../core/schema.ts";

/** Other names for our arguments, in lower case without `_`. One counts only where the tool has no such name itself. */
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

/** Remarks for the user, and wishes about a result's form that ours meets anyway. */
const IGNORED = ["description", "explanation", "instruction", "justification", "-n", "headlimit", "limit"];

/** Arguments whose value changes with the name. */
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
  const strangers = () => [...result].filter(([key]) => !own.includes(key));

  for (const [key, value] of strangers()) {
    const name = findOwnName(key, own);
    // -A and -B are both our `context`, which takes the wider.
    const widens = name === "context" && result.has(name);
    if (!name || (result.has(name) && !widens)) continue;
    result.set(name, widens ? Math.max(Number(value), Number(result.get(name))) : value).delete(key);
    changes.add(`${key} → ${name}`);
  }
  for (const [key, value] of strangers()) {
    const converted = Object.entries(CONVERSIONS)
      .filter(([name]) => name === simplify(key))
      .flatMap(([, convert]) => Object.entries(convert(value, Object.fromEntries(result))));
    const fits = converted.length > 0 && converted.every(([name]) => own.includes(name) && !result.has(name));
    if (!fits && !IGNORED.includes(simplify(key))) continue;
    for (const [name, item] of converted) result.set(name, item);
    result.delete(key);
    changes.add(fits ? `${key} → ${converted.map(([name]) => name).join(", ")}` : `${key} ignored`);
  }
  return wrapLoneItem(Object.fromEntries(result), schema, changes);
}

/** `{path, oldText, newText}` is `{path, edits: [{oldText, newText}]}`: a list's one item, sent without the list. */
function wrapLoneItem(given: Record<string, unknown>, schema: Schema, changes: Set<string>): Record<string, unknown> {
  const properties = getProperties(schema);
  const strangers = Object.keys(given).filter((key) => !Object.hasOwn(properties, key));
  const [list] = Object.entries(properties).find(
    ([name, { items }]) =>
      !(name in given) &&
      isRecord(items) &&
      strangers.every((key) => findOwnName(key, Object.keys(getProperties(items as Schema)))),
  ) ?? [undefined];
  if (!list || strangers.length === 0) return given;
  const entries = Object.entries(given);
  changes.add(`${strangers.join(", ")} → ${list}[0]`);
  return {
    ...Object.fromEntries(entries.filter(([key]) => !strangers.includes(key))),
    [list]: [Object.fromEntries(entries.filter(([key]) => strangers.includes(key)))],
  };
}
