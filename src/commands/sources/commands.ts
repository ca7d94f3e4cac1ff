import { Failure } from "../../core/failure.ts";
import { COMMAND_ENTRY } from "../../core/settings/extensions.ts";
import { type CommandProperties, type LocalCommand, toWantedModel } from "../command.ts";
import { m } from "../messages.ts";
import { createErrorReporter, listMarkdownFiles, type MarkdownFile, readMarkdown } from "./files.ts";
import { type MarkdownDocument, parseDocument, parseFlag, parseList, parseText } from "./header.ts";
import type { ReportProblem } from "./layers.ts";
import { type CommandSource, checkEntry } from "./settings.ts";

/** With no template, it adjusts an earlier command. */
export type CommandDefinition = CommandProperties & { template?: string };

export const COMMAND_KEYS = [
  "name",
  "description",
  "argument-hint",
  "arguments",
  "agent",
  "model",
  "subtask",
  "context",
];

export async function listCommandsIn(source: CommandSource, report: ReportProblem): Promise<CommandDefinition[]> {
  if (source.kind === "settings") {
    return Object.keys(source.settings.command ?? {}).flatMap(
      (name) => readSettingsCommand(source, name, report) ?? [],
    );
  }
  const files = await listMarkdownFiles(source, "command", report);
  const loaded = await Promise.all(files.map((file) => load(file, report)));
  const commands = new Map<string, LocalCommand>();
  const ownName = files.map((file, index) =>
    loaded[index]?.name === toCommandName(file.name) ? loaded[index] : undefined,
  );
  for (const command of new Set([...ownName, ...loaded])) {
    const first = command && commands.get(command.name);
    if (first) report({ path: command.source, message: m.sameName(command.name, first.source) });
    else if (command) commands.set(command.name, command);
  }
  return [...commands.values()];
}

/** The file of that name comes first. Only without one are the others searched, since a header may claim the name. */
export async function findCommandIn(
  source: CommandSource,
  name: string,
  report: ReportProblem,
): Promise<CommandDefinition | undefined> {
  if (source.kind === "settings") {
    return Object.hasOwn(source.settings.command ?? {}, name) ? readSettingsCommand(source, name, report) : undefined;
  }
  const files = await listMarkdownFiles(source, "command", report);
  for (const file of files.filter((other) => toCommandName(other.name) === name)) {
    const command = await load(file, report);
    if (command?.name === name) return command;
  }
  const texts = await Promise.all(files.map(({ path }) => readMarkdown(path).catch(createErrorReporter(path, report))));
  for (const file of files.filter((_, index) => texts[index]?.match(/^name\s*:.*/m)?.[0].includes(name))) {
    const command = await load(file, report);
    if (command?.name === name) return command;
  }
  return undefined;
}

const load = (file: MarkdownFile, report: ReportProblem): Promise<LocalCommand | undefined> =>
  readMarkdown(file.path)
    .then((text) => parseDocument(text, COMMAND_KEYS))
    .then((document) => readMarkdownCommand(file, document, report))
    .catch(createErrorReporter(file.path, report));

export function readMarkdownCommand(
  { name, path, layer }: MarkdownFile,
  document: MarkdownDocument,
  report: ReportProblem,
): LocalCommand {
  const { header, body } = document;
  if (!body) throw new Failure("invalid_input", m.emptyBody);
  const subtask = parseFlag(header.subtask) ?? (header.context === "fork" || undefined);
  const unreadable = [
    ...document.unreadable,
    ...["description", "agent", "model"].filter((key) => header[key] && !parseText(header[key])),
    ...(header.subtask && subtask === undefined ? ["subtask"] : []),
  ];
  if (unreadable.length) report({ path, message: m.unreadableHeader(unreadable.join("; ")) });
  const named = [parseList(header.arguments)].flat().flatMap((word) => parseText(word) ?? []);
  return {
    name: parseText(header.name)?.match(/^\/?(\S+)$/)?.[1] ?? toCommandName(name),
    source: path,
    description: parseText(header.description),
    agent: parseText(header.agent),
    model: toWantedModel(parseText(header.model), layer.boundary && path),
    usersOwn: !layer.boundary,
    subtask,
    argumentHint: parseText(header["argument-hint"]) ?? (named.map((word) => `[${word}]`).join(" ") || undefined),
    template: named.length ? numberNamedArguments(body, named) : body,
  };
}

/** With `arguments: [issue, branch]` in the header, `$issue` is `$1`. */
const numberNamedArguments = (body: string, names: string[]) =>
  body.replace(/(?<!\\)\$(\w+)/g, (whole, word) => (names.includes(word) ? `$${names.indexOf(word) + 1}` : whole));

const toCommandName = (name: string) => name.replace(/\s+/g, "-");

function readSettingsCommand(
  { settings, path, boundary }: CommandSource,
  name: string,
  report: ReportProblem,
): CommandDefinition | undefined {
  const entry = checkEntry(COMMAND_ENTRY, settings.command?.[name], `command.${name}`, path, report);
  if (!entry) return undefined;
  const { template, description, agent, subtask, hints } = entry;
  const given = { template, description, agent, subtask, hints, model: toWantedModel(entry.model, boundary && path) };
  return {
    name,
    source: path,
    ...(template !== undefined && { usersOwn: !boundary }),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}
