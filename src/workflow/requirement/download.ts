import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { download, parseAddress } from "../../workspace/web/download.ts";
import { m } from "./messages.ts";

export async function downloadRequirement({ env }: Project, address: string, maxBytes: number, signal: AbortSignal) {
  try {
    return await download(parseAddress(address), { env, signal, maxBytes, typed: true });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.reason, joinPhrases([error.text, m.saveAsFile], " "), { cause: error.cause });
  }
}
