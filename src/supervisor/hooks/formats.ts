// Edits an agent's settings as text, so that the user's comments, order and layout stay as they are.
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { isRecord } from "../../core/schema.ts";
import { asFields, asFieldsList, asString } from "../agents/adapter.ts";
import { HOOK_SECONDS, STOP_HOOK_SECONDS } from "./timeouts.ts";

/** Each function throws an Error that says what is wrong with the text. */
export interface HookFileFormat {
  /** kcode's hooks, as `event timeout command`. */
  listHooks(text: string): string[];
  removeHooks(text: string): string;
  addHooks(text: string, events: string[], command: string): string;
}

export const chooseTimeout = (event: string): number => (event === "Stop" ? STOP_HOOK_SECONDS : HOOK_SECONDS);

/** However it is started: `kcode hooks run kimi`, or `'/usr/bin/node' '/opt/kcode/kcode.js' hooks run kimi`. */
const isKcodeHook = (command: unknown) => /kcode(?:\.js)?['"]? hooks run \w+$/.test(asString(command));
const findLineEnding = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

export const JSON_FORMAT: HookFileFormat = {
  listHooks: (text) => findKcodeHooks(text).map(({ event, timeout, command }) => `${event} ${timeout} ${command}`),
  removeHooks(text) {
    const last = findKcodeHooks(text).at(-1);
    return last ? JSON_FORMAT.removeHooks(edit(text, last.path, undefined)) : text;
  },
  addHooks(text, events, command) {
    const group = (event: string) => ({ hooks: [{ type: "command", command, timeout: chooseTimeout(event) }] });
    return events.reduce((all, event) => edit(all, ["hooks", event, -1], group(event)), text.trim() ? text : "{}\n");
  },
};

/** The settings have the form `{ hooks: { EVENT: [{ hooks: [{ command, timeout }] }] } }`. */
function findKcodeHooks(text: string) {
  const groupsByEvent = Object.entries(parseHooks(text));
  const found = [];
  for (const [event, value] of groupsByEvent) {
    const groups = asList(value);
    for (const [groupIndex, group] of groups.entries()) {
      const handlers = asList(asFields(group).hooks);
      for (const [handlerIndex, handler] of handlers.entries()) {
        const { command, timeout } = asFields(handler);
        if (!isKcodeHook(command)) continue;

        // To remove the hook is to remove the largest part that holds nothing else.
        let path: JSONPath = ["hooks"];
        if (groupsByEvent.length > 1) path = ["hooks", event];
        if (groups.length > 1) path = ["hooks", event, groupIndex];
        if (handlers.length > 1) path = ["hooks", event, groupIndex, "hooks", handlerIndex];
        found.push({ event, timeout, command, path });
      }
    }
  }
  return found;
}

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function parseHooks(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text.trim() || "{}", errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));

  const hooks = isRecord(settings) && (settings.hooks ?? {});
  if (!isRecord(hooks)) throw new Error("hooks: expected an object");
  return hooks;
}

function edit(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: findLineEnding(text) };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/**
 * A `[[hooks]]` line and the `key = value` lines below it, with the line break before it.
 * An agent that saves its settings drops any comment, so kcode's tables are known by their command alone.
 */
const TOML_TABLE = /(?:\r?\n)?^\[\[hooks\]\][ \t]*\r?\n(?:\w+ ?=.*(?:\r?\n|$))+/gm;

export const TOML_FORMAT: HookFileFormat = {
  listHooks: (text) =>
    asFieldsList(parseToml(text).hooks).flatMap(({ event, timeout, command }) =>
      isKcodeHook(command) ? `${event} ${timeout} ${command}` : [],
    ),
  removeHooks: (text) =>
    text.replace(TOML_TABLE, (table) =>
      / hooks run \w+['"]/.test(table) && TOML_FORMAT.listHooks(table).length ? "" : table,
    ),
  addHooks(text, events, command) {
    const tables = events.map(
      (event) =>
        `\n[[hooks]]\nevent = "${event}"\ncommand = ${JSON.stringify(command)}\ntimeout = ${chooseTimeout(event)}\n`,
    );
    // TOML cannot add tables to a list that was written out, even an empty one.
    const rest = text.replace(/^hooks *= *\[ *\] *\r?\n/m, "");
    const lacksLastNewline = rest !== "" && !rest.endsWith("\n");
    const added = (lacksLastNewline ? "\n" : "") + tables.join("");
    return rest + added.replaceAll("\n", findLineEnding(text));
  },
};
