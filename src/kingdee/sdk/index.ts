import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { declareSdkSignature } from "./signature-tool.ts";

export const createSdkModule = (context: KingdeeContext): KingdeeModule => ({
  tools: [declareSdkSignature(context)],

  async readRoots(wanted) {
    const { listReadableRoots } = await import("./readable-roots.ts");
    return listReadableRoots(context, wanted);
  },
});
