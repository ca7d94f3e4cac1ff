import { bool, obj, opt, type Static, str } from "../../core/schema.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

export const BUILD_PARAMETERS = obj({
  product: PRODUCT_PARAMETER,
  target: opt(str({ maxLength: 1000 })),
  dryRun: opt(bool()),
  outside: opt(bool()),
});

export type BuildArguments = Static<typeof BUILD_PARAMETERS>;
