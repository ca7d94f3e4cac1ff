// Word stores no item's number, only the rules for counting (ECMA-376 part 1, section 17.9).
import { findChild, findChildren, type OfficeElement, readSwitch, readValue } from "./office.ts";

const LEVELS = 9;
const MAX_SPELT_NUMBER = 3999;

const ROMAN = [
  ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
  ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
  ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"],
  ["", "m", "mm", "mmm"],
];

const splitDigits = (count: number) => [...String(count)].map(Number);

function toRoman(count: number): string {
  const digits = splitDigits(count);
  return digits.map((digit, index) => ROMAN[digits.length - 1 - index]?.[digit]).join("");
}

/** a to z, then aa, bb. */
const toLetters = (count: number) => String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));

/** 105 gives 一百零五, and 12 gives 十二. */
function toChinese(count: number, numerals: string, units: string): string {
  const digits = splitDigits(count);
  const unit = (index: number) => units.charAt(digits.length - 2 - index);
  const spelt = digits.map((digit, index) => (digit ? numerals.charAt(digit) + unit(index) : "零")).join("");
  return spelt.replace(/零+$/, "").replace(/零+/g, "零").replace(/^一十/, "十");
}

const inChinese = (count: number) => toChinese(count, "零一二三四五六七八九", "十百千");
const fromList = (signs: string) => (count: number) => signs.charAt(count - 1) || String(count);
const circled = fromList("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳");

/** Any other format is shown in decimal, so that the item still has its number. */
const FORMATS = new Map<string, (count: number) => string>(
  Object.entries({
    none: () => "",
    decimalZero: (count: number) => String(count).padStart(2, "0"),
    lowerLetter: toLetters,
    upperLetter: (count: number) => toLetters(count).toUpperCase(),
    lowerRoman: toRoman,
    upperRoman: (count: number) => toRoman(count).toUpperCase(),
    chineseCounting: inChinese,
    chineseCountingThousand: inChinese,
    japaneseCounting: inChinese,
    taiwaneseCounting: inChinese,
    taiwaneseCountingThousand: inChinese,
    chineseLegalSimplified: (count: number) => toChinese(count, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    ideographTraditional: fromList("甲乙丙丁戊己庚辛壬癸"),
    decimalEnclosedCircle: circled,
    decimalEnclosedCircleChinese: circled,
  }),
);

function formatCount(count: number, format = "decimal"): string {
  const spell = count >= 1 && count <= MAX_SPELT_NUMBER ? FORMATS.get(format) : undefined;
  return spell ? spell(count) : String(count);
}

/** Counts a document's items. Call `next` for each numbered paragraph, in order. */
export function createCounter(numbering: OfficeElement | undefined) {
  const index = (name: string, key: string) =>
    new Map(findChildren(numbering, name).map((element) => [element.attributes[key], element]));
  const [lists, definitions] = [index("num", "numId"), index("abstractNum", "abstractNumId")];
  // Lists with one definition share its counts, which is how a list goes on after a break.
  const counts = new Map<OfficeElement, (number | undefined)[]>();
  const restarted = new Set<OfficeElement>();

  function findDefinition(list: OfficeElement | undefined): OfficeElement | undefined {
    const own = definitions.get(readValue(list, "abstractNumId"));
    const style = readValue(own, "numStyleLink");
    return style ? [...definitions.values()].find((other) => readValue(other, "styleLink") === style) : own;
  }

  /** The label of the next item, such as `2.3`. Without a `level`, it is the one that names the paragraph's style. */
  function next(listId: string, level: string | undefined, style: string | undefined): string | undefined {
    const list = lists.get(listId);
    const definition = findDefinition(list);
    if (!definition) return undefined;
    const atLevel = (parent: OfficeElement | undefined, name: string, depth: number) =>
      findChildren(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);
    const findRule = (depth: number) =>
      findChild(atLevel(list, "lvlOverride", depth), "lvl") ?? atLevel(definition, "lvl", depth);
    const readStart = (depth: number) => Number(readValue(findRule(depth), "start") ?? 0);

    const styled = findChildren(definition, "lvl").find((rule) => style && readValue(rule, "pStyle") === style);
    const depth = Number(level ?? styled?.attributes.ilvl ?? 0);
    const rule = findRule(depth);
    if (!rule || depth >= LEVELS) return undefined;

    const current = counts.get(definition) ?? [];
    counts.set(definition, current);
    // A level that was skipped counts as used: 1.1 with no 1 before it is followed by 2.
    for (let above = 0; above < depth; above++) current[above] ??= readStart(above);

    const restart = findChild(atLevel(list, "lvlOverride", depth), "startOverride");
    const previous = current[depth];
    if (restart && !restarted.has(restart)) {
      restarted.add(restart);
      current[depth] = Number(restart.attributes.val);
    } else {
      current[depth] = previous === undefined ? readStart(depth) : previous + 1;
    }

    // The levels below start again, unless their own rule says otherwise.
    for (let below = depth + 1; below < LEVELS; below++) {
      if (depth < Number(readValue(findRule(below), "lvlRestart") ?? below)) current[below] = undefined;
    }

    const indent = "  ".repeat(depth);
    if (readValue(rule, "numFmt") === "bullet") return `${indent}-`;
    // A pattern such as "%1.%2" names the levels whose counts it shows.
    const label = (readValue(rule, "lvlText") ?? "").slice(0, 255).replace(/%([1-9])/g, (_, digit: string) => {
      const used = Number(digit) - 1;
      const format = readSwitch(rule, "isLgl") ? "decimal" : readValue(findRule(used), "numFmt");
      return formatCount(current[used] ?? readStart(used), format);
    });
    return label && indent + label;
  }
  return { next };
}
