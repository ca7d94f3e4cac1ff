import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../../../core/groups.ts";
import type { Project } from "../../../core/project.ts";
import { isWithheldByRule } from "../../../core/setup/withheld.ts";
import { decodeText } from "../../../core/text.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import { type CodeLanguage, EXTENSIONS, MAX_SOURCE_BYTES } from "../languages.ts";
import { cached } from "../model/cached.ts";
import { getValueName } from "../model/calls.ts";
import { resolveImport } from "../model/imports.ts";
import { readConstantString } from "../model/strings.ts";
import type { Node } from "../model/tree.ts";
import { listFields } from "../model/variables.ts";
import { loadSyncParser } from "../parser/parse.ts";

/** A string's text, where it is always the same. */
export type ConstantReader = (value: Node | undefined) => string | undefined;

/** Also reads `Keys.QTY` from the project's one file that is named after `Keys`, as field keys are mostly kept. */
export async function openConstants(
  project: Project,
  language: CodeLanguage,
  signal: AbortSignal,
): Promise<ConstantReader> {
  const extension = EXTENSIONS[language];
  const paths = await listFiles(project.dir, { signal, extensions: [extension] });
  const pathsByClass = groupBy(paths, (path) => basename(path, extension));
  const parse = await loadSyncParser(language);

  const listClassFields = cached((className: string) => {
    const [path, namesake] = pathsByClass.get(className) ?? [];
    if (!path || namesake || isWithheldByRule(project, path)) return [];

    const real = join(project.dir, path);
    if (statSync(real).size > MAX_SOURCE_BYTES) return [];
    return listFields(parse(path, decodeText(readFileSync(real), project.settings.encoding)?.text ?? ""));
  });

  return (value) => {
    const own = readConstantString(value);
    if (!value || own !== undefined || value.kind === "call") return own;

    // The class is either written before the constant's name, or named by a static import.
    const member = value.bare.as("member");
    const className = member ? getValueName(member.receiver) : resolveImport(value.file, value.text)?.split(".").at(-2);
    const [field, namesake] = listClassFields(className ?? "").filter(({ name }) => name.text === getValueName(value));
    return namesake ? undefined : readConstantString(field?.name);
  };
}
