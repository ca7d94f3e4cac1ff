import { isAbsolute } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { Allowance } from "../core/ask.ts";
import { Failure } from "../core/failure.ts";
import { openProject, type Project } from "../core/project.ts";
import type { ServerEntry } from "../core/settings/extensions.ts";
import type { ResumedConversation } from "../runtime/log/store.ts";
import { m } from "./messages.ts";
import { EditorSession } from "./session.ts";

export interface ServerOptions {
  /** The project whose conversations are listed where the editor names none. */
  dir: string;
  env: NodeJS.ProcessEnv;
  allowed: readonly Allowance[];
  model: string | undefined;
}

const loadStore = () => import("../runtime/log/store.ts");

/** The sessions that one editor has open. Each opens its project anew, so that they share nothing. */
export class EditorSessions {
  capabilities: acp.ClientCapabilities = {};
  readonly #options: ServerOptions;
  readonly #open = new Map<string, EditorSession>();

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  async create({ cwd, mcpServers }: acp.NewSessionRequest, client: acp.AgentContext): Promise<acp.NewSessionResponse> {
    const session = this.#add(await this.#openProject(cwd, mcpServers), client);
    // The editor can place no update until it has the answer, with the session's id.
    setImmediate(() => session.announce());
    return { sessionId: session.id };
  }

  async load({ cwd, mcpServers, sessionId }: acp.LoadSessionRequest, client: acp.AgentContext) {
    const project = await this.#openProject(cwd, mcpServers);
    const { listStored, openStored } = await loadStore();
    const isKept = (await listStored(project)).some(({ id }) => id === sessionId);
    if (!isKept) throw new Failure("not_found", project.settings.history?.keep ? m.noSuchSession : m.notKept);
    await this.#open.get(sessionId)?.close();
    // The protocol wants the whole conversation shown before the answer.
    this.#add(project, client, { id: sessionId, resume: await openStored(project, sessionId) }).announce();
    return {};
  }

  async list({ cwd }: acp.ListSessionsRequest): Promise<acp.ListSessionsResponse> {
    const known = [this.#options.dir, ...[...this.#open.values()].map(({ dir }) => dir)];
    const { searchStored } = await loadStore();
    const sessions: acp.SessionInfo[] = [];
    for (const folder of new Set(cwd ? [cwd] : known)) {
      const { conversations } = await searchStored(await this.#openProject(folder));
      for (const { id, title, changedAt } of conversations) {
        sessions.push({ sessionId: id, cwd: folder, title, updatedAt: changedAt.toISOString() });
      }
    }
    return { sessions };
  }

  find(id: string): EditorSession {
    const session = this.#open.get(id);
    if (!session) throw new Failure("not_found", m.noSuchSession);
    return session;
  }

  cancel(id: string): void {
    this.#open.get(id)?.cancel();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map((session) => session.close()));
  }

  #add(project: Project, client: acp.AgentContext, kept?: { id: string; resume: ResumedConversation }): EditorSession {
    const { allowed } = this.#options;
    const session = new EditorSession(project, { client, capabilities: this.capabilities, allowed, ...kept });
    this.#open.set(session.id, session);

    const forget = () => {
      // The same conversation may have been loaded again meanwhile.
      if (this.#open.get(session.id) === session) this.#open.delete(session.id);
    };
    session.closed.then(forget, forget);
    return session;
  }

  #openProject(cwd: string, servers: readonly acp.McpServer[] = []): Promise<Project> {
    if (!isAbsolute(cwd)) throw new Failure("invalid_call", m.relativeFolder(cwd));
    const { env, model } = this.#options;
    const mcp = Object.fromEntries(servers.map((server) => [server.name, toServerEntry(server)]));
    return openProject(cwd, { ...env }, { model, mcp });
  }
}

function toServerEntry(server: acp.McpServer): ServerEntry {
  if ("url" in server) return { type: "remote", url: server.url, headers: toRecord(server.headers) };
  return { type: "local", command: [server.command, ...server.args], environment: toRecord(server.env) };
}

const toRecord = (pairs: readonly { name: string; value: string }[]) =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
