// The SDK refuses a whole list or result for one odd part. These requests keep what is usable.
import {
  type Client,
  type ContentBlock,
  isSpecType,
  type RequestOptions,
  type StandardSchemaV1,
  type Tool,
} from "@modelcontextprotocol/client";
import { isRecord } from "../core/schema.ts";

export interface CallResult {
  content: ContentBlock[];
  structuredContent?: unknown;
  isError: boolean;
}

export interface ListPage<Item> {
  items: Item[];
  nextCursor?: string;
}

const ANY_RESULT: StandardSchemaV1<unknown, Record<string, unknown>> = {
  "~standard": { version: 1, vendor: "kcode", validate: (value: unknown) => ({ value: isRecord(value) ? value : {} }) },
};

const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const toText = (value: unknown) => (typeof value === "string" ? value : undefined);

export async function fetchToolPage(client: Client, cursor: string | undefined, options: RequestOptions) {
  const page = await client.request({ method: "tools/list", params: { cursor } }, ANY_RESULT, options);
  return { items: toArray(page.tools).flatMap(readTool), nextCursor: toText(page.nextCursor) };
}

export async function fetchPromptPage(client: Client, cursor: string | undefined, options: RequestOptions) {
  const page = await client.request({ method: "prompts/list", params: { cursor } }, ANY_RESULT, options);
  return { items: toArray(page.prompts).filter(isSpecType.Prompt), nextCursor: toText(page.nextCursor) };
}

/** Only the fields that kcode uses. A tool that runs only as a background task is left out. */
function readTool(listed: unknown): Tool[] {
  if (!isRecord(listed) || typeof listed.name !== "string") return [];
  if (isRecord(listed.execution) && listed.execution.taskSupport === "required") return [];
  const inputSchema = { ...(isRecord(listed.inputSchema) && listed.inputSchema), type: "object" } as const;
  return [{ name: listed.name, description: toText(listed.description) ?? toText(listed.title), inputSchema }];
}

export async function callTool(
  client: Client,
  tool: Tool,
  args: Record<string, unknown>,
  options: RequestOptions,
): Promise<CallResult> {
  const params = { name: tool.name, arguments: args };
  // The current revision copies some arguments into headers, which only the SDK's own call does.
  const result =
    client.getProtocolEra() === "modern"
      ? await client.callTool(params, { ...options, toolDefinition: tool })
      : await client.request({ method: "tools/call", params }, ANY_RESULT, options);
  const content = toArray(result.content).map((block) =>
    isSpecType.ContentBlock(block) ? block : ({ type: "text", text: "[content of an unknown kind left out]" } as const),
  );
  return { content, structuredContent: result.structuredContent, isError: result.isError === true };
}
