import { obj, opt, type Static, str } from "../../core/schema.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

export const USAGE_PARAMETERS = obj({ field: str({ maxLength: 200 }), path: opt(str()), product: PRODUCT_PARAMETER });

export type UsageArguments = Static<typeof USAGE_PARAMETERS>;
