import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure, getErrorCode, ifMissing } from "../core/failure.ts";
import { sha256 } from "../core/hash.ts";
import { createFetch, readBody } from "../core/http.ts";
import type { Project } from "../core/project.ts";
import { readProxies } from "../core/proxies.ts";
import { parseJson, type RecordFormat, readRecord, writeRecord } from "../core/records.ts";
import { isRecord, obj, unknown } from "../core/schema.ts";
import { type Lesson, validateRecord } from "./lesson.ts";
import { m } from "./messages.ts";

const WAITING: RecordFormat<{ lesson: unknown }> = { version: 1, schema: obj({ lesson: unknown() }) };
const TIMEOUT_MS = 5000;
const LONGEST_ANSWER = 2 * 1024 * 1024;
// The endpoint refuses this one lesson, and may well take the next.
const REFUSALS = [400, 413, 422];

/** Lessons wait here, one file each, until the add endpoint has taken them. */
export function openOutbox(project: Project, url: string) {
  const folder = join(project.home, "lessons", "outbox", sha256(url).slice(0, 16));
  const fileOf = (id: string) => join(folder, `${sha256(id).slice(0, 24)}.json`);

  /** A lesson that was edited while it was on its way is sent again. */
  async function deliver(file: string, signal?: AbortSignal) {
    let sent: unknown;
    for (let waiting = await readRecord(file, WAITING); waiting; waiting = await readRecord(file, WAITING)) {
      if (isDeepStrictEqual(waiting, sent)) return rm(file, { force: true });
      await post(project, url, waiting.lesson, signal);
      sent = waiting;
    }
  }

  return {
    put: (lesson: Lesson) => writeRecord(fileOf(lesson.id), WAITING, { lesson }),
    withdraw: (id: string) => rm(fileOf(id), { force: true }),
    /** Stops at an outage. What was not taken stays for the next time. */
    async send(signal?: AbortSignal): Promise<{ sent: number; waiting: number; problem?: Failure }> {
      const names = ((await readdir(folder).catch(ifMissing)) ?? []).filter((name) => name.endsWith(".json"));
      let sent = 0;
      let problem: Failure | undefined;
      for (const name of names) {
        try {
          await deliver(join(folder, name), signal);
          sent++;
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          problem = error;
          if (error.reason === "storage_failed") break;
        }
      }
      return { sent, waiting: names.length - sent, problem };
    },
  };
}

/** Asks the query endpoint. Its lessons are someone else's, and those of other projects are left out. */
export async function queryEndpoint(
  project: Project,
  url: string,
  query: { words: string; limit: number; projects: readonly string[]; signal?: AbortSignal },
): Promise<Lesson[]> {
  const { words, limit, projects, signal } = query;
  const request = { query: project.redactor.mask(words), limit, project: projects[0] };
  const answer = parseJson(await post(project, url, request, signal));
  const records = isRecord(answer) ? (answer.lessons ?? answer.results) : answer;
  const { host } = new URL(url);
  if (!Array.isArray(records)) throw new Failure("invalid_input", m.endpointAnswer(host));

  function checked(value: unknown) {
    try {
      return validateRecord(value, project.redactor);
    } catch (cause) {
      throw new Failure("invalid_input", m.endpointAnswer(host), { cause });
    }
  }

  return records
    .slice(0, limit)
    .map((value, index): Lesson => {
      const record = checked(value);
      const defaults = { id: `${host}:${index}`, project: "", shared: !record.project, author: host, createdAt: "" };
      return { ...defaults, ...record, origin: host, imported: true, confirmed: value.confirmed === true };
    })
    .filter((lesson) => lesson.shared || projects.includes(lesson.project));
}

async function post({ env }: Project, url: string, body: unknown, signal?: AbortSignal): Promise<string> {
  if (!URL.canParse(url)) throw new Failure("storage_failed", m.endpointFailed("lessons", "ERR_INVALID_URL"));
  const { host } = new URL(url);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await createFetch(readProxies(env))(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const answer = await readBody(response, LONGEST_ANSWER);
    if (!answer) throw new Failure("invalid_input", m.endpointAnswer(host));
    if (response.ok) return answer.toString();
    const reason = REFUSALS.includes(response.status) ? "invalid_input" : "storage_failed";
    throw new Failure(reason, m.endpointFailed(host, `HTTP ${response.status}`));
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    const code = timeout.aborted ? "ETIMEDOUT" : (getErrorCode(cause) ?? (cause as Error).name);
    throw new Failure("storage_failed", m.endpointFailed(host, code), { cause });
  }
}
