// Edits an agent's settings as text, so that the user's comments, order and layout stay as they are.
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { isRecord } from "../../core/schema.ts";
import { asFields, asFieldsList, asString } from "../agents/adapter.ts";
import { HOOK_SECONDS, STOP_HOOK_SECONDS } from "./timeouts.ts";

/** Each function throws an Error that says what is wrong with the text. */
export interface HookFileFormat {
  /** kcode's hooks, as `event timeout command`. */
  installed(text: string): string[];
  without(text: string): string;
  with(text: string, events: string[], command: string): string;
}

export const chooseTimeout = (event: string): number => (event === "Stop" ? STOP_HOOK_SECONDS : HOOK_SECONDS);

const isOurs = (command: unknown) => /kcode(?:\.js)?['"]? hooks run \w+$/.test(asString(command));
const eolOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

export const JSON_FORMAT: HookFileFormat = {
  installed: (text) => oursIn(text).map(({ event, timeout, command }) => `${event} ${timeout} ${command}`),
  without(text) {
    const last = oursIn(text).at(-1);
    return last ? JSON_FORMAT.without(edit(text, last.path, undefined)) : text;
  },
  with(text, events, command) {
    const group = (event: string) => ({ hooks: [{ type: "command", command, timeout: chooseTimeout(event) }] });
    return events.reduce((all, event) => edit(all, ["hooks", event, -1], group(event)), text.trim() ? text : "{}\n");
  },
};

/** Each one's `path` is the largest part that holds nothing else. */
function oursIn(text: string) {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text.trim() || "{}", errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
  const hooks = isRecord(settings) && (settings.hooks ?? {});
  if (!isRecord(hooks)) throw new Error("hooks: expected an object");
  return Object.entries(hooks).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, at, all) => {
      const { hooks: handlers } = asFields(group);
      return (Array.isArray(handlers) ? handlers : []).flatMap((handler, index, { length }) => {
        const { command, timeout } = asFields(handler);
        const depth = length > 1 ? 5 : all.length > 1 ? 3 : Object.keys(hooks).length > 1 ? 2 : 1;
        return isOurs(command)
          ? { event, timeout, command, path: ["hooks", event, at, "hooks", index].slice(0, depth) }
          : [];
      });
    }),
  );
}

function edit(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: eolOf(text) };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

// An agent that saves its settings drops any comment, so a table is known by its command alone.
const TOML_TABLE = /(?:\r?\n)?^\[\[hooks\]\][ \t]*\r?\n(?:\w+ ?=.*(?:\r?\n|$))+/gm;

export const TOML_FORMAT: HookFileFormat = {
  installed: (text) =>
    asFieldsList(parseToml(text).hooks).flatMap(({ event, timeout, command }) =>
      isOurs(command) ? `${event} ${timeout} ${command}` : [],
    ),
  without: (text) =>
    text.replace(TOML_TABLE, (table) =>
      / hooks run \w+['"]/.test(table) && TOML_FORMAT.installed(table).length ? "" : table,
    ),
  with(text, events, command) {
    const tables = events.map(
      (event) =>
        `\n[[hooks]]\nevent = "${event}"\ncommand = ${JSON.stringify(command)}\ntimeout = ${chooseTimeout(event)}\n`,
    );
    // TOML cannot add tables to a list that was written out, even an empty one.
    const rest = text.replace(/^hooks *= *\[ *\] *\r?\n/m, "");
    return rest + `${/[^\n]$/.test(rest) ? "\n" : ""}${tables.join("")}`.replaceAll("\n", eolOf(text));
  },
};
