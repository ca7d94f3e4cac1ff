// The parts of each wire format that kcode changes after pi-ai has written them.

export type ContentPart = { type?: string; text?: string };

export interface ChatMessage {
  role: string;
  content: string | ContentPart[] | null;
  reasoning_content?: string;
  reasoning_details?: unknown;
  tool_calls?: { id: string; extra_content?: unknown }[];
}

export interface GeminiContent {
  role: string;
  parts: { functionCall?: unknown; thoughtSignature?: string }[];
}
