import type { Prompt } from "@modelcontextprotocol/client";
import type { Image } from "../core/tool.ts";
import type { SendRequest } from "./connection.ts";
import { convertContent } from "./content.ts";
import { toCommandName } from "./names.ts";

export interface ServerPrompt {
  /** `server:prompt`. */
  name: string;
  description?: string;
  parameters: readonly { name: string; required?: boolean }[];
  get(values: Record<string, string>, signal?: AbortSignal): Promise<{ text: string; images: Image[] }>;
}

export const toServerPrompt = (
  server: string,
  { name, title, description = title, arguments: parameters = [] }: Prompt,
  send: SendRequest,
): ServerPrompt => ({
  name: `${toCommandName(server)}:${toCommandName(name)}`,
  description,
  parameters,
  async get(values, signal) {
    const { messages } = await send(
      (client, options) => client.getPrompt({ name, arguments: values }, options),
      signal,
    );
    return convertContent(messages.map(({ content }) => content));
  },
});
