// Reads prompt commands from Markdown files and from settings.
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
  const loaded = await Promise.all(files.map((file) => loadCommandFile(file, report)));
  const commands = new Map<string, LocalCommand>();

  // Where two files have one name, the file that is called so wins over one whose header claims it.
  const namedByFile = files.map((file, index) => {
    const command = loaded[index];
    return command?.name === toCommandName(file.name) ? command : undefined;
  });
  for (const command of new Set([...namedByFile, ...loaded])) {
    if (!command) continue;
    const first = commands.get(command.name);
    if (first) report({ path: command.source, message: m.sameName(command.name, first.source) });
    else commands.set(command.name, command);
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

  async function findAmong(candidates: MarkdownFile[]): Promise<LocalCommand | undefined> {
    for (const file of candidates) {
      const command = await loadCommandFile(file, report);
      if (command?.name === name) return command;
    }
    return undefined;
  }

  const namedByFile = await findAmong(files.filter((file) => toCommandName(file.name) === name));
  if (namedByFile) return namedByFile;

  // Parsing every header would be slow, so only those with a fitting `name:` line are parsed.
  const texts = await Promise.all(files.map(({ path }) => readMarkdown(path).catch(createErrorReporter(path, report))));
  const mayClaimName = (text?: string) => text?.match(/^name\s*:.*/m)?.[0].includes(name);
  return findAmong(files.filter((_, index) => mayClaimName(texts[index])));
}

function loadCommandFile(file: MarkdownFile, report: ReportProblem): Promise<LocalCommand | undefined> {
  return readMarkdown(file.path)
    .then((text) => parseDocument(text, COMMAND_KEYS))
    .then((document) => readMarkdownCommand(file, document, report))
    .catch(createErrorReporter(file.path, report));
}

export function readMarkdownCommand(
  { name, path, layer }: MarkdownFile,
  document: MarkdownDocument,
  report: ReportProblem,
): LocalCommand {
  const { header, body } = document;
  if (!body) throw new Failure("invalid_input", m.emptyBody);

  const subtask = parseFlag(header.subtask) ?? (header.context === "fork" || undefined);
  const notText = ["description", "agent", "model"].filter((key) => header[key] && !parseText(header[key]));
  const unreadable = [...document.unreadable, ...notText];
  if (header.subtask && subtask === undefined) unreadable.push("subtask");
  if (unreadable.length) report({ path, message: m.unreadableHeader(unreadable.join("; ")) });

  const argumentNames = [parseList(header.arguments)].flat().flatMap((word) => parseText(word) ?? []);
  const hintFromNames = argumentNames.map((word) => `[${word}]`).join(" ") || undefined;
  const nameInHeader = parseText(header.name)?.match(/^\/?(\S+)$/)?.[1];
  return {
    name: nameInHeader ?? toCommandName(name),
    source: path,
    description: parseText(header.description),
    agent: parseText(header.agent),
    model: toWantedModel(parseText(header.model), layer.boundary && path),
    usersOwn: !layer.boundary,
    subtask,
    argumentHint: parseText(header["argument-hint"]) ?? hintFromNames,
    template: argumentNames.length ? numberNamedArguments(body, argumentNames) : body,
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
  const model = toWantedModel(entry.model, boundary && path);
  const usersOwn = template === undefined ? undefined : !boundary;
  // What the entry leaves out must not overwrite the properties of a command that it adjusts.
  const properties = Object.entries({ template, description, agent, subtask, hints, model, usersOwn });
  return { name, source: path, ...Object.fromEntries(properties.filter(([, value]) => value !== undefined)) };
}
