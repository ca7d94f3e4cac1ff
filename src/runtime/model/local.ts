// A local server often runs a model with a far smaller window than the model has. Each says so in its own place.
import type { Api, Model } from "@earendil-works/pi-ai";
import type { Proxies } from "../../core/proxies.ts";

export interface LocalServer {
  kind: "ollama" | "llama.cpp" | "vllm" | "lm-studio";
  /** In tokens. Ollama and LM Studio know it only while the model is loaded. */
  window: number | undefined;
}

/** What it takes to reach the server of a model. */
interface Address {
  model: Model<Api>;
  key: string;
  proxies: Proxies | undefined;
}

interface ModelList {
  data?: { id?: string; max_model_len?: number; loaded_context_length?: number; state?: string }[];
}

const TIMEOUT_MS = 2000;

/** Which program serves the model, and with what window. Undefined for a gateway, or a server that does not say. */
export async function inspectServer(address: Address): Promise<LocalServer | undefined> {
  const { id } = address.model;
  const list = await askServer<ModelList>(address, "/v1/models");
  if (!Array.isArray(list?.data)) return undefined;
  const vllmWindow = readTokenCount(list.data.find((model) => model?.id === id)?.max_model_len);
  if (vllmWindow) return { kind: "vllm", window: vllmWindow };

  const [ollama, llama, studio] = await Promise.all([
    inspectOllama(address),
    askServer<{ default_generation_settings?: { n_ctx?: number } }>(address, `/props?model=${encodeURIComponent(id)}`),
    askServer<ModelList>(address, "/api/v0/models"),
  ]);
  const llamaSettings = llama?.default_generation_settings;
  if (llamaSettings) return { kind: "llama.cpp", window: readTokenCount(llamaSettings.n_ctx) };
  const inStudio = Array.isArray(studio?.data) && studio.data.find((model) => model?.id === id && model.state);
  if (inStudio) return { kind: "lm-studio", window: readTokenCount(inStudio.loaded_context_length) };
  return ollama;
}

export async function inspectOllama(address: Address): Promise<LocalServer | undefined> {
  const running = await askServer<{ models?: { name?: string; context_length?: number }[] }>(address, "/api/ps");
  if (!Array.isArray(running?.models)) return undefined;
  const id = address.model.id.toLowerCase();
  const loaded = running.models.find((model) => [id, `${id}:latest`].includes(String(model?.name).toLowerCase()));
  return { kind: "ollama", window: readTokenCount(loaded?.context_length) };
}

/** A request with no prompt only loads the model. */
export async function loadOllamaModel(address: Address, signal: AbortSignal): Promise<void> {
  const body = JSON.stringify({ model: address.model.id, stream: false });
  await askServer(address, "/api/generate", { method: "POST", body, signal });
}

export async function listServedModels(address: Address): Promise<string[]> {
  const list = await askServer<ModelList>(address, "/v1/models");
  return Array.isArray(list?.data) ? list.data.flatMap((model) => (typeof model?.id === "string" ? model.id : [])) : [];
}

/** The JSON at a path, or undefined. A server that is down or has no such path is left for the request to report. */
async function askServer<T>(address: Address, path: string, init: RequestInit = {}): Promise<T | undefined> {
  const url = address.model.baseUrl.replace(/\/v1$/, "") + path;
  const { createFetch } = await import("../../core/http.ts");
  try {
    const response = await createFetch(address.proxies)(url, {
      headers: { authorization: `Bearer ${address.key}`, "user-agent": "kcode" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...init,
    });
    const text = await response.text();
    return response.ok ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

const readTokenCount = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : undefined;
