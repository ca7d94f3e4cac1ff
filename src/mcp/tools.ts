// Turns a tool that an MCP server lists into one of kcode's tools.
import { isDeepStrictEqual } from "node:util";
import type { Tool as Listed, Progress } from "@modelcontextprotocol/client";
import { joinPhrases } from "../core/language.ts";
import { REASONS } from "../core/reasons.ts";
import { parseJson } from "../core/records.ts";
import { compile, type Schema } from "../core/schema.ts";
import type { Tool, ToolContext, ToolResult } from "../core/tool.ts";
import { createBoundedOutput } from "../workspace/output.ts";
import type { SendRequest } from "./connection.ts";
import { convertContent } from "./content.ts";
import { Unanswered } from "./errors.ts";
import { toToolName } from "./names.ts";
import type { CallResult } from "./requests.ts";

const MAX_RESULT_BYTES = 40_000;
const MAX_DESCRIPTION = 2048;

/** Every such tool needs permission, even one that its server calls read-only. */
export function createTool(server: string, listed: Listed, send: SendRequest): Tool {
  const name = toToolName(server, listed.name);
  return {
    name,
    description: (listed.description ?? listed.name).slice(0, MAX_DESCRIPTION),
    parameters: toUsableSchema(listed.inputSchema),
    effect: "execute",
    server,
    needs: () => [{ kind: "external", tool: name }],
    subject: (args) => JSON.stringify(args),
    run: (args, context) => runTool(send, listed, args as Record<string, unknown>, context),
  };
}

async function runTool(
  send: SendRequest,
  tool: Listed,
  args: Record<string, unknown>,
  context: ToolContext,
): Promise<ToolResult> {
  const onprogress = ({ message, progress, total }: Progress) =>
    context.progress(message ?? `${tool.name} ${progress}${total ? `/${total}` : ""}`);
  // Tools are offered from their last list, before the SDK has loaded.
  const { callTool } = await import("./requests.ts");
  try {
    const result = await send(
      (client, options) => callTool(client, tool, args, { ...options, onprogress }),
      context.signal,
    );
    const { text, images } = convertContent(result.content);
    const output = createBoundedOutput(MAX_RESULT_BYTES);
    output.push(Buffer.from([text, describeData(result)].filter(Boolean).join("\n") || "{}"));
    return { text: output.text(), images, failed: result.isError };
  } catch (error) {
    if (!(error instanceof Unanswered) || context.signal.aborted) throw error;
    const unsettled = "write_result_unknown";
    return { text: joinPhrases([error.text, REASONS[unsettled]]), summary: error.text, failed: true, unsettled };
  }
}

/** The structured part of a result as JSON, unless its text says the same. Python servers wrap that in `result`. */
function describeData({ content, structuredContent }: CallResult): string | undefined {
  const values = content.flatMap((block) => (block.type === "text" ? [block.text, parseJson(block.text)] : []));
  const forms = values.flatMap((value) => [value, { result: value }]);
  const isInText = forms.some((form) => isDeepStrictEqual(form, structuredContent));
  return isInText ? undefined : JSON.stringify(structuredContent);
}

/** Servers in other languages write patterns that JavaScript rejects. They check their own input anyway. */
function toUsableSchema({ $schema: _, ...given }: Listed["inputSchema"]): Schema {
  const schema = { properties: {}, ...given } as Schema;
  try {
    compile(schema, { unresolvedRefs: "reject" });
    return schema;
  } catch {
    return JSON.parse(JSON.stringify(schema), (key, value) => (isPattern(key, value) ? undefined : value));
  }
}

/** A property that is merely named "pattern" holds a schema, not a string. */
const isPattern = (key: string, value: unknown) =>
  key === "patternProperties" || (key === "pattern" && typeof value === "string");
