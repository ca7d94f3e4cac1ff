// Requests to a knowledge service: the HTTP endpoints that `lessons.addUrl` and `lessons.queryUrl` name.
import { Failure, getErrorCode } from "../core/failure.ts";
import { createFetch, readBody } from "../core/http.ts";
import type { Project } from "../core/project.ts";
import { readProxies } from "../core/proxies.ts";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import { type Lesson, validateRecord } from "./lesson.ts";
import { m } from "./messages.ts";

const TIMEOUT_MS = 5000;
const LONGEST_ANSWER = 2 * 1024 * 1024;
/** With these the endpoint refuses one lesson, and may well take the next. */
const REFUSAL_STATUSES = [400, 413, 422];

/** Asks the query endpoint. Its lessons are someone else's, and those of other projects are left out. */
export async function queryEndpoint(
  project: Project,
  url: string,
  query: { words: string; limit: number; projects: readonly string[]; signal?: AbortSignal },
): Promise<Lesson[]> {
  const { words, limit, projects, signal } = query;
  const request = { query: project.redactor.mask(words), limit, project: projects[0] };
  const answer = parseJson(await postToEndpoint(project, url, request, signal));
  const records = isRecord(answer) ? (answer.lessons ?? answer.results) : answer;
  const { host } = new URL(url);
  if (!Array.isArray(records)) throw new Failure("invalid_input", m.endpointAnswer(host));

  function readRecord(value: unknown) {
    try {
      return validateRecord(value, project.redactor);
    } catch (cause) {
      throw new Failure("invalid_input", m.endpointAnswer(host), { cause });
    }
  }

  return records
    .slice(0, limit)
    .map((value, index): Lesson => {
      const record = readRecord(value);
      const defaults = { id: `${host}:${index}`, project: "", shared: !record.project, author: host, createdAt: "" };
      return { ...defaults, ...record, origin: host, imported: true, confirmed: value.confirmed === true };
    })
    .filter((lesson) => lesson.shared || projects.includes(lesson.project));
}

/** The endpoint's lessons follow the store's own, and take at most half of a full list. */
export function joinResults(own: readonly Lesson[], remote: readonly Lesson[], limit: number): Lesson[] {
  const isKnown = ({ id, title }: Lesson) => own.some((lesson) => lesson.id === id || lesson.title === title);
  const others = remote.filter((lesson) => !isKnown(lesson));
  const reserved = Math.min(others.length, Math.floor(limit / 2));
  return [...own.slice(0, limit - reserved), ...others].slice(0, limit);
}

/** Fails with `invalid_input` where the endpoint refuses this request, and with `storage_failed` where it is down. */
export async function postToEndpoint(
  { env }: Project,
  url: string,
  body: unknown,
  signal?: AbortSignal,
): Promise<string> {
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
    const reason = REFUSAL_STATUSES.includes(response.status) ? "invalid_input" : "storage_failed";
    throw new Failure(reason, m.endpointFailed(host, `HTTP ${response.status}`));
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    const code = timeout.aborted ? "ETIMEDOUT" : (getErrorCode(cause) ?? (cause as Error).name);
    throw new Failure("storage_failed", m.endpointFailed(host, code), { cause });
  }
}
