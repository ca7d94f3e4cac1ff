import { Failure } from "../core/failure.ts";
import { fetchThrough, readProxies } from "../core/http.ts";
import type { Project } from "../core/project.ts";
import type { RemoteConfig } from "./config.ts";
import { m } from "./messages.ts";

const MAX_REDIRECTS = 10;
const KEEPS_METHOD = [307, 308];
const REDIRECTS = [301, 302, 303, ...KEEPS_METHOD];

/**
 * `fetch` for a server and the login service that it names. The settings' headers go to the server alone, and a public
 * server cannot send kcode to a private address. Redirects are followed here, so that both rules hold for each step.
 */
export async function createFetch({ name, url, headers }: RemoteConfig, { env }: Project) {
  const send = await fetchThrough(readProxies(env));
  const server = new URL(url);

  async function checkAddress(target: URL): Promise<void> {
    if (target.host === server.host) return;
    const { leadsToPrivate } = await import("../workspace/web/download.ts");
    if ((await leadsToPrivate(target)) && !(await leadsToPrivate(server))) {
      throw new Failure("not_allowed", m.namesPrivateAddress(name, target.origin));
    }
  }

  async function request(target: URL, init: RequestInit, redirects: number): Promise<Response> {
    await checkAddress(target);
    const given = new Headers(init.headers);
    const all = new Headers(target.host === server.host ? headers : {});
    for (const [header, value] of given) all.set(header, value);
    const response = await send(target, { ...init, redirect: "manual", headers: Object.fromEntries(all) });

    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    const mayFollow = (init.redirect ?? "follow") === "follow" && redirects < MAX_REDIRECTS;
    if (!location || !mayFollow) return response;
    await response.body?.cancel();
    const next = new URL(location, target);
    if (next.origin !== target.origin) given.delete("authorization");
    const method = KEEPS_METHOD.includes(response.status) ? {} : { method: "GET", body: undefined };
    return request(next, { ...init, ...method, headers: given }, redirects + 1);
  }

  return (target: string | URL, init: RequestInit = {}) => request(new URL(target), init, 0);
}
