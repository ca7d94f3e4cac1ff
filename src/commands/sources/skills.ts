import { basename, dirname } from "node:path";
import type { LocalCommand } from "../command.ts";
import { COMMAND_KEYS, readMarkdownCommand } from "./commands.ts";
import { createErrorReporter, listMarkdownFiles, type MarkdownFile, readMarkdown } from "./files.ts";
import { parseDocument, parseFlag, parseText } from "./header.ts";
import type { ConfigLayer, ReportProblem } from "./layers.ts";

export interface Skill {
  name: string;
  description: string;
  folder: string;
  text: string;
  /** False where only the user may call it. */
  forModel: boolean;
  /** Absent where only the model may. */
  command?: LocalCommand;
}

const KEYS = [...COMMAND_KEYS, "disable-model-invocation", "user-invocable"];

/** Each folder with a SKILL.md. Of two with one name, the later wins. */
export async function loadSkills(layers: readonly ConfigLayer[], report: ReportProblem): Promise<Skill[]> {
  const files = await Promise.all(layers.map((layer) => listMarkdownFiles(layer, "skill", report)));
  const skills = await Promise.all(
    files.flat().map((file) => loadSkill(file, report).catch(createErrorReporter(file.path, report))),
  );
  const byName = new Map(skills.filter((skill) => skill !== undefined).map((skill) => [skill.name, skill]));
  return [...byName.values()];
}

async function loadSkill(file: MarkdownFile, report: ReportProblem): Promise<Skill> {
  const folder = dirname(file.path);
  const { header, body, unreadable } = await parseDocument(await readMarkdown(file.path), KEYS);
  const located = body.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
  const text = located && `${located}\n\nThis skill's own files are in \`${folder}\`.`;
  const command = readMarkdownCommand({ ...file, name: basename(folder) }, { header, body: text, unreadable }, report);
  return {
    name: command.name,
    description: parseText(header.description) ?? body,
    folder,
    text,
    forModel: !parseFlag(header["disable-model-invocation"]),
    command: parseFlag(header["user-invocable"]) === false ? undefined : command,
  };
}
