import type * as acp from "@agentclientprotocol/sdk";

/** What one session can ask of the editor. A request that fails or is cancelled gives undefined, which is never a yes. */
export class EditorClient {
  readonly hasForms: boolean;
  readonly #client: acp.AgentContext;
  readonly #sessionId: string;

  constructor(client: acp.AgentContext, capabilities: acp.ClientCapabilities, sessionId: string) {
    this.hasForms = Boolean(capabilities.elicitation?.form);
    this.#client = client;
    this.#sessionId = sessionId;
  }

  /** The SDK keeps messages in order. One fails only when the editor has gone, which ends the session anyway. */
  update(update: acp.SessionUpdate): void {
    this.#client.notify("session/update", { sessionId: this.#sessionId, update }).catch(noAnswer);
  }

  /** The id of the option that the user chose. */
  async choose(toolCall: acp.ToolCallUpdate, options: acp.PermissionOption[], signal: AbortSignal) {
    const params: acp.RequestPermissionRequest = { sessionId: this.#sessionId, toolCall, options };
    const response = await this.#request<acp.RequestPermissionResponse>("session/request_permission", params, signal);
    return response?.outcome?.outcome === "selected" ? response.outcome.optionId : undefined;
  }

  /** What the user entered, by field. */
  async fillForm(message: string, requestedSchema: acp.ElicitationSchema, signal: AbortSignal) {
    const params: acp.CreateElicitationRequest = { sessionId: this.#sessionId, mode: "form", message, requestedSchema };
    const response = await this.#request<acp.CreateElicitationResponse>("elicitation/create", params, signal);
    return response?.action === "accept" ? (response.content as Record<string, unknown> | undefined) : undefined;
  }

  async readBuffer(path: string, signal: AbortSignal): Promise<string | undefined> {
    const params: acp.ReadTextFileRequest = { sessionId: this.#sessionId, path };
    const response = await this.#request<acp.ReadTextFileResponse>("fs/read_text_file", params, signal);
    return typeof response?.content === "string" ? response.content : undefined;
  }

  #request<Response>(
    method: acp.ClientRequestMethod,
    params: object,
    signal: AbortSignal,
  ): Promise<Response | undefined> {
    const options = { cancellationSignal: signal, stopWaitingOnCancel: true };
    return this.#client.request<Response>(method, params, options).catch(noAnswer);
  }
}

const noAnswer = () => undefined;
