import { spawn } from "node:child_process";
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/client";
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { findProgram, withSafePath } from "../../workspace/programs.ts";
import type { RemoteConfig } from "../config.ts";
import { createServerFetch } from "../fetch.ts";
import { m } from "../messages.ts";
import { waitUnlessAborted } from "../waiting.ts";
import { listenForCallback } from "./callback.ts";
import { createProvider } from "./provider.ts";
import type { Login, LoginStore } from "./store.ts";

export interface LoginView {
  signal: AbortSignal;
  show(message: Phrase): void;
}

const LOGIN_MINUTES = 5;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const BROWSER_OPENERS: Record<string, string[]> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Logs in through the user's browser, and tells whether the login was kept. A failed one leaves the last login as it is. */
export async function logIn(config: RemoteConfig, project: Project, store: LoginStore, view: LoginView) {
  const deadline = AbortSignal.timeout(LOGIN_MINUTES * 60_000);
  const signal = AbortSignal.any([view.signal, deadline]);
  let login: Login;
  try {
    login = await authorise(config, project, store.wantedScope, { ...view, signal });
  } catch (error) {
    view.signal.throwIfAborted();
    if (deadline.aborted) throw new Failure("tool_failed", m.loginTooSlow(config.name, LOGIN_MINUTES));
    if (error instanceof Failure) throw error;
    const why = error instanceof Error ? error.message : "-";
    throw new Failure("tool_failed", m.loginFailed(config.name, project.redactor.mask(why)), { cause: error });
  }
  return store.write(login);
}

async function authorise(config: RemoteConfig, project: Project, wantedScope: string | undefined, view: LoginView) {
  const { callbackPort = 0, scope } = config.oauth || {};
  const send = createServerFetch(config, project);
  const fetchFn: typeof send = (url, init) => send(url, { ...init, signal: view.signal });
  const challenge = await fetchChallenge(config.url, fetchFn);
  const options = {
    fetchFn,
    serverUrl: config.url,
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    scope: computeScopeUnion(scope ?? challenge.scope, wantedScope),
  };

  const callback = await listenForCallback(callbackPort, project.language);
  let login: Login = { redirectUrl: callback.url };
  let discovery: OAuthDiscoveryState | undefined;
  // The login stays in memory until it has worked.
  const draft = {
    wantedScope,
    read: async () => login,
    async write(changed: Login) {
      login = changed;
    },
  };
  const provider: OAuthClientProvider = {
    ...createProvider(config, draft, callback.url),
    state: () => callback.state,
    discoveryState: () => discovery,
    saveDiscoveryState(found) {
      discovery = found;
    },
    async redirectToAuthorization(url) {
      // The server names this address, and the system would open any kind, even one that starts a program.
      const isWebPage = url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.includes(url.hostname));
      if (!isWebPage) throw new Failure("tool_failed", m.unsafeLoginPage(config.name));
      view.show(m.openToLogIn(config.name, url.href));
      await openBrowser(url, project);
    },
  };

  try {
    // The first call sends the user to the login page, and the second trades the returned code for tokens.
    await auth(provider, options);
    const answer = await waitUnlessAborted(callback.answer, view.signal);
    const authorizationCode = answer.get("code");
    if (!authorizationCode) throw new Failure("tool_failed", m.loginDeclined(config.name));
    await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
    return login;
  } finally {
    callback.close();
  }
}

/** A server's refusal of a request with no token says where to log in, and with which scope. */
async function fetchChallenge(url: string, send: (url: string, init: RequestInit) => Promise<Response>) {
  const response = await send(url, {
    method: "POST",
    redirect: "manual",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/**
 * The browser outlives kcode, so it gets none of kcode's credentials, which the `open` package would hand on.
 * Where it does not start, the user has the address on screen.
 */
async function openBrowser(url: URL, project: Project): Promise<void> {
  const [program = "xdg-open", ...args] = BROWSER_OPENERS[process.platform] ?? [];
  const env = withSafePath(buildCommandEnv(project));
  const file = await findProgram(program, { dir: project.dir, env });
  if (!file) return;
  const browser = spawn(file, [...args, url.href], { env, stdio: "ignore", detached: true });
  browser.on("error", () => {}).unref();
}
