import { bool, obj, oneOf, opt, type Static, str } from "../../core/schema.ts";
import { FORMAT_PARAMETER } from "../findings/format.ts";
import { PRODUCT_PARAMETER } from "../product.ts";
import { CODE_LANGUAGES } from "./languages.ts";

export const CHECK_PARAMETERS = obj({
  path: opt(str()),
  code: opt(str()),
  language: opt(oneOf(CODE_LANGUAGES)),
  product: PRODUCT_PARAMETER,
  changed: opt(bool()),
  base: opt(str()),
  form: opt(str()),
  all: opt(bool()),
  format: FORMAT_PARAMETER,
});

export type CheckArguments = Static<typeof CHECK_PARAMETERS>;
