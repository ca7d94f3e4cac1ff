import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { type QueryArguments, queryForms } from "../metadata/live/query.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { m } from "./messages.ts";
import { openCosmicSources, requireCosmic } from "./sources.ts";

/** `kd_cosmic_metadata`. */
export async function queryMetadata(
  context: KingdeeContext,
  args: QueryArguments & { product?: Product; config?: string },
  call: ToolContext,
): Promise<ToolResult> {
  await requireCosmic(context, args.product);
  const { live, obstacle } = await openCosmicSources(context.project, args.config);
  return queryForms(context, { family: "cosmic", live, obstacle, howToConnect: m.noLiveSource }, args, call);
}
