import type { Phrase } from "../../core/language.ts";
import { t } from "./dom.ts";
import { m } from "./messages.ts";

/** A suspended panel takes connections and never answers. A search may wait five seconds for a knowledge service. */
const TIMEOUT_MS = { overview: 3000, other: 8000 };

// A restarted panel has a new token. Its page tells the older tabs on the same port, which then go on with their work.
const tabs = new BroadcastChannel("address");
tabs.onmessage = ({ data: path }) => history.replaceState(null, "", path + location.hash);
tabs.postMessage(location.pathname);

/** Throws an Error whose message is for the user. */
export async function callApi<T>(path: string, method = "GET", body?: object): Promise<T> {
  const signal = AbortSignal.timeout(path === "overview" ? TIMEOUT_MS.overview : TIMEOUT_MS.other);
  let response: Response;
  let answer: unknown;
  try {
    response = await fetch(`api/${path}`, { method, body: JSON.stringify(body), signal });
    answer = await response.json();
  } catch {
    throw new Error(t(signal.aborted ? m.silent : m.stopped));
  }
  if (!response.ok) throw new Error(t((answer as { error: Phrase }).error));
  return answer as T;
}

export const getLessonPath = (id: string): string => `lessons/${encodeURIComponent(id)}`;
