// Some files hold tests, or the test runner's settings, beside something else. Experiments need the two apart.
import { applyEdits, modify } from "jsonc-parser";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import { parseSyntax, type SgNode } from "../workspace/syntax.ts";
import { applyEdit } from "./faults/fault.ts";

/** Where the tests are in a file's text, in order. */
type FindTests = (text: string) => { start: number; end: number }[];

export interface MixedFile {
  /** The text of `rest`, with the tests of `tests` in place of its own. */
  combine(rest: string, tests: string): string;
  /** The text with its tests blanked out, and every line still at its number. */
  blankTests?(text: string): string;
}

function mixBySections(findTests: FindTests): MixedFile {
  const replaceTests = (text: string, replace: (section: string, index: number) => string) =>
    findTests(text).reduceRight(
      (result, range, index) =>
        applyEdit(result, { ...range, text: replace(text.slice(range.start, range.end), index) }),
      text,
    );
  return {
    combine(rest, tests) {
      const wanted = findTests(tests).map(({ start, end }) => tests.slice(start, end));
      const places = findTests(rest).length;
      if (places > 0) {
        return replaceTests(rest, (_, index) =>
          wanted.slice(index, index === places - 1 ? undefined : index + 1).join("\n"),
        );
      }
      // Sections can be added at the end, except to XML.
      return wanted.length === 0 || rest.trimEnd().endsWith(">") ? rest : [rest, ...wanted, ""].join("\n");
    },
    blankTests: (text) => replaceTests(text, (section) => section.replace(/[^\r\n]/g, " ")),
  };
}

const findByPattern =
  (pattern: RegExp): FindTests =>
  (text) =>
    [...text.matchAll(pattern)].map(({ index, 0: section }) => ({ start: index, end: index + section.length }));

const RUST_TEST_ATTRIBUTE = /^#\[(?:cfg\(test\)|(?:\w+::)?test\b)/;

/** The items under `#[cfg(test)]` or `#[test]`, each with its attributes. */
function findRustTests(text: string): ReturnType<FindTests> {
  const found: ReturnType<FindTests> = [];
  let attributes: SgNode[] = [];
  for (const item of parseSyntax("rust", text).children()) {
    if (item.is("attribute_item") || String(item.kind()).includes("comment")) {
      attributes.push(item);
      continue;
    }
    const [first] = attributes;
    if (first && attributes.some((attribute) => RUST_TEST_ATTRIBUTE.test(attribute.text()))) {
      found.push({ start: first.range().start.index, end: item.range().end.index });
    }
    attributes = [];
  }
  return found;
}

const RUNNER_KEYS = ["jest", "mocha", "ava", "tap"];

/** A script that is new stays, since the check may be that very script. */
function combineManifests(rest: string, tests: string): string {
  const [kept, wanted] = [parseJson(rest), parseJson(tests)];
  if (!isRecord(kept) || !isRecord(wanted)) return rest;
  const listScripts = ({ scripts }: Record<string, unknown>) => (isRecord(scripts) ? scripts : {});
  const values = {
    scripts: (kept.scripts || wanted.scripts) && { ...listScripts(kept), ...listScripts(wanted) },
    ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, wanted[key]])),
  };
  return Object.entries(values)
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(kept[key]))
    .reduce((text, [key, value]) => applyEdits(text, modify(text, [key], value, {})), rest);
}

const PYTEST_SECTION = /^\[tool[.:]pytest\b[^\n]*\n(?:(?!\[[\w[])[^\n]*\n?)*?(?=^\[[\w[]|(?![\s\S]))/gm;
const SUREFIRE_SETTINGS =
  /<artifactId>maven-(?:surefire|failsafe)-plugin<\/artifactId>[\s\S]*?(?=<\/plugin>)|<(skipTests|maven\.test\.[\w.]+)>[^<]*<\/\1>/g;
const GRADLE_TEST_BLOCK =
  /^([ \t]*)(?:test|tasks\.test|tasks\.(?:named|withType)\b[^\n{]*[tT]est[^\n{]*) *\{(?:[^\n]*\}[ \t]*$|[\s\S]*?^\1\})/gm;

const MIXED_FILES: [RegExp, MixedFile][] = [
  [/\.rs$/, mixBySections(findRustTests)],
  [/(?:^|\/)package\.json$/, { combine: combineManifests }],
  [/(?:^|\/)(?:pyproject\.toml|setup\.cfg)$/, mixBySections(findByPattern(PYTEST_SECTION))],
  [/(?:^|\/)pom\.xml$/, { combine: combinePoms }],
  [/\.gradle(?:\.kts)?$/, mixBySections(findByPattern(GRADLE_TEST_BLOCK))],
];

/** A plugin keeps its name where it loses its settings, so that the file stays valid. */
function combinePoms(rest: string, tests: string): string {
  const name = (section: string) => section.match(/^<artifactId>[^<]*<\/artifactId>|^<[\w.]+>/)?.[0];
  const wanted = [...tests.matchAll(SUREFIRE_SETTINGS)].map(([section]) => section);
  return rest.replace(SUREFIRE_SETTINGS, (section, property) => {
    const index = wanted.findIndex((other) => name(other) === name(section));
    if (index >= 0) return wanted.splice(index, 1).join("");
    return property ? "" : section.replace(/<configuration\b[\s\S]*?<\/configuration>/g, "");
  });
}

export const findMixedFile = (path: string): MixedFile | undefined =>
  MIXED_FILES.find(([pattern]) => pattern.test(path))?.[1];
