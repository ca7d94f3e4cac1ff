// Works out which product a run is for, from the requirement's words and the project's code.
import { PRODUCTS } from "../../core/settings/kingdee.ts";
import { type Family, getFamily, listFamilyProducts, type Product } from "../product.ts";

/** Words that can only mean Kingdee, such as "金蝶" or "星空企业版". */
const BRAND = /金蝶|kingdee|k\/?3 ?cloud|云[·\s]?(?:星空|苍穹|星瀚)|星空[·\s]?(?:企业|标准|旗舰)版/i;
/** Alone, 苍穹 may be a tutorial's name and 星空 a wallpaper. Beside one of these they are the products. */
const ERP_TERM =
  /单据|插件|分录|下推|反写|基础资料|凭证|[购售库货料款]订?单|ksql|web ?api|open ?api|\bbos\b|\berp\b|\bplug-?ins?\b/i;

/** Any vendor may have a 企业版 or a 旗舰版, so those count only beside the brand. */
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

/** Gives no product, one, or several that only the user can tell apart. `codeFamily` is what the project's code shows. */
export function findCandidateProducts(requirement: string, codeFamily: Family | undefined): string[] {
  const fromCode = listFamilyProducts(codeFamily);
  const named = findNamedProducts(requirement, codeFamily !== undefined);
  if (named.length === 0) return fromCode;

  const agreed = named.filter((product) => fromCode.includes(product));
  if (agreed.length > 0) return agreed;

  // Code for one platform may well be about to call the other.
  if (codeFamily) return [...fromCode, ...named];

  // The brand alone does not show that the work is on a Kingdee product at all.
  return named.length === PRODUCTS.length ? [...named, "generic"] : named;
}

function findNamedProducts(requirement: string, hasKingdeeCode: boolean): Product[] {
  const hasBrand = hasKingdeeCode || BRAND.test(requirement);
  if (!hasBrand && !ERP_TERM.test(requirement)) return [];

  const named = PRODUCT_NAMES.filter(({ needsBrand }) => hasBrand || !needsBrand)
    .filter(({ names }) => names.test(requirement))
    .map(({ product }) => product);

  // Xinghan and Flagship are built on Cangqiong, which people often name beside them.
  const isBuiltOnCangqiong = named.includes("xinghan") || named.includes("flagship");
  if (isBuiltOnCangqiong) return named.filter((product) => product !== "cangqiong");
  if (named.length > 0 || hasKingdeeCode) return named;

  // 星空 (Galaxy) is the shared name of two products, one on each platform.
  const isGalaxy = /星空/.test(requirement);
  if (!hasBrand && !isGalaxy) return [];

  const possible: Product[] = isGalaxy ? ["enterprise", "flagship"] : [...PRODUCTS];
  const hinted = possible.filter((product) => PLATFORM_TERMS[getFamily(product)].test(requirement));
  return hinted.length > 0 ? hinted : possible;
}
