import { int, obj, oneOf, opt, type Static, str } from "../../core/schema.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

export const SIGNATURE_PARAMETERS = obj({
  product: PRODUCT_PARAMETER,
  language: opt(oneOf(["java", "csharp"])),
  query: opt(str({ maxLength: 500 })),
  className: opt(str({ maxLength: 500 })),
  method: opt(str({ maxLength: 500 })),
  path: opt(str()),
  limit: opt(int({ minimum: 1 })),
});

export type SignatureArguments = Static<typeof SIGNATURE_PARAMETERS>;
