// Splits plan.md into its sections. read.ts then checks the paths in them.
import { withoutComments } from "../run/templates.ts";

/** A plan's sections as they were written. */
export interface PlanText {
  hasFiles: boolean;
  fileBullets: string[];
  testBullets: string[];
  /** Those of the last Verify section, so that adding a section changes the command. */
  commands: string[];
  refactor: boolean;
  /** The level of the last heading, where more text would be read as that section's command or kind. */
  endsInValue: number | undefined;
}

const HEADINGS = {
  files: /^(?:files|批准文件)$/i,
  verify: /^(?:verify|验证命令)$/i,
  kind: /^(?:kind|类型)$/i,
  tests: /^(?:tests that change|变更的测试)$/i,
};

interface Section {
  name: keyof typeof HEADINGS;
  level: number;
  rows: string[];
  fenced: string[];
}

/** "- ", "1. " or "1、", with or without a check box. */
const BULLET = /^\s*(?:[-*+]\s+|\d+[.)]\s+|\d+、\s*)(?:\[[ xX]\]\s+)?/;
/** A row that says that there is nothing to list: "none", "(无)", "n/a: read-only work". */
const NOTHING = /^[(（_*]*(?:none|n\/a|nothing|no files?|无|没有|暂无|-)(?:[)）_*.。]*$|[:：,，（]|\s+[-—(])/i;
/** A Verify section that says "manual: open the form" has no command. */
const BY_HAND = /^(?:manual(?:ly)?(?:$|[\s:])|人工|手动|手工)/i;
const REFACTOR = /^[`*_]*(?:refactor(?:ing)?\b|重构)/i;

export function parsePlan(document: string): PlanText {
  const { sections, last } = splitSections(document);
  const named = (name: Section["name"]) => sections.filter((section) => section.name === name);
  const bulletsUnder = (name: Section["name"]) =>
    named(name)
      .flatMap(({ rows }) => rows.filter((row) => BULLET.test(row)))
      .map(withoutBullet)
      .filter(hasContent);

  const verify = named("verify").at(-1);
  const kind = named("kind").at(-1)?.rows.map(withoutBullet).find(Boolean);
  const takesValue = last?.name === "verify" || last?.name === "kind";
  return {
    hasFiles: named("files").length > 0,
    fileBullets: bulletsUnder("files"),
    testBullets: bulletsUnder("tests"),
    commands: verify ? findCommands(verify.fenced.map(withoutBullet), verify.rows.map(withoutBullet)) : [],
    refactor: REFACTOR.test(kind ?? ""),
    endsInValue: takesValue && [...last.rows, ...last.fenced].some((row) => row.trim()) ? last.level : undefined,
  };
}

/** Text to add to a plan, under a heading of its own where it would otherwise be read as a command. */
export function formatAddition(plan: string, text: string, heading: string): string {
  const level = parsePlan(plan).endsInValue;
  const ownLevel = text.trimStart().match(/^#{1,6}/)?.[0].length ?? Infinity;
  return level === undefined || ownLevel <= level ? text : `${"#".repeat(level)} ${heading}\n${text.trim()}`;
}

/** The plan's own words before its sections, which say what the files are for. */
export function extractApproach(document: string): string {
  return splitSections(document)
    .preamble.filter((row) => !row.startsWith("#"))
    .join("\n")
    .trim();
}

export const hasContent = (row: string): boolean => row !== "" && !NOTHING.test(row);

/** `last` is the section that the document ends in, if it is one of the plan's own. */
function splitSections(document: string) {
  const preamble: string[] = [];
  const sections: Section[] = [];
  let last: Section | undefined;
  let inFence = false;
  for (const row of withoutComments(document).split(/\r?\n/)) {
    const headingMatch = inFence ? null : row.match(/^\s{0,3}(#{1,6})\s*(.*)$/);
    const [, marks = "", heading = ""] = headingMatch ?? [];
    const title = heading.replace(/[*:：#]/g, "").trim();
    const name = (Object.keys(HEADINGS) as Section["name"][]).find((known) => HEADINGS[known].test(title));
    if (name) {
      last = { name, level: marks.length, rows: [], fenced: [] };
      sections.push(last);
      continue;
    }

    if (sections.length === 0) preamble.push(row);
    const isFence = /^\s*(?:```[^`]*|~~~.*)$/.test(row);
    const endsSection = marks !== "" && last !== undefined && marks.length <= last.level;
    if (isFence) inFence = !inFence;
    else if (endsSection) last = undefined;
    else if (inFence) last?.fenced.push(row);
    else if (!marks) last?.rows.push(row);
  }
  return { preamble, sections, last };
}

const withoutBullet = (row: string) => row.replace(BULLET, "").trim();

/** A command is taken from a code block if there is one, else from backticks, and else it is the bare row. */
function findCommands(fenced: string[], rows: string[]): string[] {
  const code = fenced.filter((row) => row && !row.startsWith("#"));
  if (code.length) return code.map((row) => row.replace(/^\$ /, ""));
  const said = rows.filter(hasContent);
  const spans = said.flatMap((row) => row.match(/(`{1,3})([^`].*?)\1/)?.[2]?.trim() ?? []);
  return spans.length ? spans : said.filter((row) => !BY_HAND.test(row));
}
