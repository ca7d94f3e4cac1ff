import { oneOf, opt } from "../core/schema.ts";
import { PRODUCTS } from "../core/settings/kingdee.ts";

export type Product = (typeof PRODUCTS)[number];

/** The platform under a product. Cosmic is the Java one, under cangqiong, xinghan and flagship. Enterprise is .NET. */
export type Family = "cosmic" | "enterprise";

/** What is known of the product. A project's files show its family, but do not tell the Cosmic products apart. */
export interface TargetProduct {
  product?: Product;
  family?: Family;
}

/** The `product` parameter of a tool. It may be left out where the run or the project settles it. */
export const PRODUCT_PARAMETER = opt(oneOf(PRODUCTS));

export const getFamily = (product: Product): Family => (product === "enterprise" ? "enterprise" : "cosmic");

export const listFamilyProducts = (family: Family | undefined): Product[] =>
  PRODUCTS.filter((product) => getFamily(product) === family);
