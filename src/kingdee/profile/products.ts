// Which product a run is for, by the requirement's words and the checkout.
import { PRODUCTS } from "../../core/settings/kingdee.ts";
import { type Family, getFamily, type Product } from "../product.ts";

const BRAND = /金蝶|kingdee|k\/?3 ?cloud|云[·\s]?(?:星空|苍穹|星瀚)|星空[·\s]?(?:企业|标准|旗舰)版/i;
/** Alone, 苍穹 may be a tutorial's name and 星空 a wallpaper. Beside one of these they are the products. */
const ERP_TERM =
  /单据|插件|分录|下推|反写|基础资料|凭证|[购售库货料款]订?单|ksql|web ?api|open ?api|\bbos\b|\berp\b|\bplug-?ins?\b/i;

const PRODUCT_NAMES: { names: RegExp; product: Product; needsBrand?: boolean }[] = [
  { names: /星瀚|xinghan/i, product: "xinghan" },
  { names: /苍穹(?!外卖)|cangqiong/i, product: "cangqiong" },
  { names: /旗舰版|\bflagship\b/i, product: "flagship", needsBrand: true },
  { names: /企业版|标准版|k\/?3 ?cloud|\b(?:kingdee|galaxy) enterprise\b/i, product: "enterprise", needsBrand: true },
];

/** What only one platform has. It decides where the requirement gives the brand and no product. */
const PLATFORM_TERMS: Record<Family, RegExp> = {
  enterprise: /web ?api|python|c#|bos ?ide/i,
  cosmic: /\bcosmic\b|kingscript|open ?api|\bkapi\b/i,
};

const listProducts = (family: Family | undefined) => PRODUCTS.filter((id) => getFamily(id) === family);

/** None, one, or several that only the user can tell apart. `checkout` is the platform that the code is written for. */
export function findCandidateProducts(requirement: string, checkout: Family | undefined): string[] {
  const ofCheckout = listProducts(checkout);
  const named = findNamedProducts(requirement, checkout !== undefined);
  if (named.length === 0) return ofCheckout;
  const agreed = named.filter((id) => ofCheckout.includes(id));
  if (agreed.length > 0) return agreed;
  // Code for one platform may well be about to call the other.
  if (checkout) return [...ofCheckout, ...named];
  return named.length === PRODUCTS.length ? [...named, "generic"] : named;
}

function findNamedProducts(requirement: string, hasKingdeeCode: boolean): Product[] {
  const hasBrand = hasKingdeeCode || BRAND.test(requirement);
  if (!hasBrand && !ERP_TERM.test(requirement)) return [];
  const named = PRODUCT_NAMES.filter(
    ({ names, needsBrand }) => names.test(requirement) && (hasBrand || !needsBrand),
  ).map(({ product }) => product);
  // Xinghan and Flagship are built on Cangqiong, which people name beside them.
  const isOnCangqiong = named.includes("xinghan") || named.includes("flagship");
  if (named.length > 0) return named.filter((id) => id !== "cangqiong" || !isOnCangqiong);
  const isGalaxy = /星空/.test(requirement);
  if (hasKingdeeCode || !(hasBrand || isGalaxy)) return [];
  const possible: Product[] = isGalaxy ? ["enterprise", "flagship"] : [...PRODUCTS];
  const hinted = possible.filter((id) => PLATFORM_TERMS[getFamily(id)].test(requirement));
  return hinted.length > 0 ? hinted : possible;
}
