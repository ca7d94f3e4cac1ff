import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { Failure } from "../core/failure.ts";
import type { Host, Prompt } from "../core/feature.ts";
import { localize } from "../core/language.ts";
import { expandHome } from "../core/paths.ts";
import { isWithheldByRule } from "../core/setup/withheld.ts";

type Reader = Pick<Host, "project" | "callTool">;

/** What the user attached in an editor: a file, a selection, or a link to anything else. */
export interface Attachment {
  name: string;
  /** Where it is on disk. */
  path?: string;
  /** Its content, where the editor sent that along. */
  text?: string;
}

/** Adds files to a prompt, through `read`. A path that names no file is passed over: it was only a word. */
export async function attachFiles(host: Reader, prompt: Prompt, paths: readonly string[], signal: AbortSignal) {
  const files: Attachment[] = [];
  for (const path of new Set(paths.map(expandHome))) {
    if (await isFile(host, path)) files.push({ name: path, path });
  }
  return attachAll(host, prompt, files, signal);
}

export async function attachAll(
  host: Reader,
  prompt: Prompt,
  attachments: readonly Attachment[],
  signal: AbortSignal,
): Promise<Prompt> {
  const texts = [prompt.text];
  const images = [...(prompt.images ?? [])];
  for (const attachment of attachments) {
    const { name, path, text } = attachment;
    const read = await readThroughGuards(host, attachment, signal);
    images.push(...(read?.images ?? []));

    if (text !== undefined) texts.push(quoteFile(name, host.project.redactor.mask(text, path ?? name)));
    else if (read) texts.push(quoteFile(name, localize(read.text, "en")));
    else texts.push(`<link to=${JSON.stringify(name)}/>`);
  }
  return { ...prompt, text: texts.join("\n\n"), images };
}

const quoteFile = (name: string, content: string) => `<file path=${JSON.stringify(name)}>\n${content}\n</file>`;

/**
 * Pasted text can mention any file, and an editor attaches whatever is open, so the read is judged like any other.
 * Undefined where the attachment is no file.
 */
async function readThroughGuards(host: Reader, { path, text }: Attachment, signal: AbortSignal) {
  // A permission rule also covers a buffer that has never been saved.
  const needsJudging = path && (isWithheldByRule(host.project, path) || (await isFile(host, path)));
  if (!needsJudging) return undefined;
  // Where the editor sent the content, reading one line is enough to be judged.
  return readOrFail(host, text === undefined ? { path } : { path, limit: 1 }, signal);
}

async function isFile({ project }: Reader, path: string): Promise<boolean> {
  const [found] = await Promise.allSettled([stat(resolve(project.dir, path))]);
  return found.status === "fulfilled" && found.value.isFile();
}

async function readOrFail({ callTool }: Reader, args: object, signal: AbortSignal) {
  const outcome = await callTool("read", args, { origin: "kcode", signal });
  signal.throwIfAborted();
  if (outcome.state !== "done") throw new Failure(outcome.reason ?? "invalid_input", outcome.summary ?? outcome.text);
  return outcome;
}
