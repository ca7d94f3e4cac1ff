import { Failure } from "../../core/failure.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { type QueryArguments, queryForms } from "../metadata/live/query.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { m } from "./messages.ts";
import { createServerSource } from "./source.ts";

/** `kd_enterprise_metadata`. */
export async function queryEnterpriseMetadata(
  context: KingdeeContext,
  args: QueryArguments & { product?: Product },
  call: ToolContext,
): Promise<ToolResult> {
  const { project, target } = context;
  if ((await target(args.product)).family === "cosmic") throw new Failure("invalid_call", m.enterpriseOnly);
  const server = project.settings.kingdee?.server;
  const live = server ? [createServerSource(project, server)] : [];
  return queryForms(context, { family: "enterprise", live, howToConnect: m.noServer }, args, call);
}
