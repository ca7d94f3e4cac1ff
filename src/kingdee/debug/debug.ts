import { Failure } from "../../core/failure.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { toAbsolutePath } from "../../workspace/locate.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { createLogAnalysis } from "./analysis.ts";
import { m } from "./messages.ts";
import { indexProjectCode } from "./own-code.ts";
import { readLog } from "./read-log.ts";
import { reportAnalysis } from "./report.ts";

interface Arguments {
  text?: string;
  path?: string;
  product?: Product;
}

/** `kd_debug`. */
export async function debugLog(
  { text, path, product }: Arguments,
  { project, target }: KingdeeContext,
  call: ToolContext,
): Promise<ToolResult> {
  if (Boolean(text?.trim()) === Boolean(path)) throw new Failure("invalid_call", m.textOrPath);
  const [{ family }, code] = await Promise.all([target(product), indexProjectCode(project.dir, call.signal)]);
  const analysis = createLogAnalysis(code, family);
  const pieces = path ? readLog(toAbsolutePath(project.dir, path), call) : [text ?? ""];
  for await (const piece of pieces) analysis.push(piece);
  return reportAnalysis(analysis.end(), project.language);
}
