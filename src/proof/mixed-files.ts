// A mixed file holds tests, or the test runner's settings, beside something else: a Rust file with `#[cfg(test)]`,
// a Python module with doctests, a package.json with `scripts`. Experiments put each half back without the other.
import { applyEdits, modify } from "jsonc-parser";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import { parseSyntax, type SgNode } from "../workspace/syntax.ts";
import {
  addToPython,
  type DoctestLanguage,
  findDoctests,
  PYTHON_DOCTESTS,
  RUST_DOCTESTS,
  takeDoctests,
} from "./doctests.ts";
import { applyTextEdit, type TextRange } from "./faults/fault.ts";

type FindTests = (text: string) => TextRange[];

export interface MixedFile {
  /** The text of `rest`, with the tests of `tests` in place of its own. */
  combine(rest: string, tests: string): string;
  /** Where the tests are in the text. Files of settings need not say. */
  findTests?: FindTests;
}

/** A doctest in a document, up to the next blank line or closing fence: ">>> add(2, 3)\n5". */
const PYTHON_EXAMPLE = /^[ \t]*>>> .*(?:\r?\n[ \t]*(?!```|~~~)\S.*)*/gm;
/** The same in the source of Elixir ("iex> …"), Julia or Haskell. */
const OTHER_EXAMPLE = /^[ \t]*(?:iex(?:\(\d+\))?>|julia>|-- >>>) .*(?:\r?\n[ \t]*(?!```|""")\S.*)*/gm;

/** "class CartTest(unittest.TestCase):" and the indented lines after it. */
const UNITTEST_CLASS = /^class \w+\((?:unittest\.)?TestCase\):.*(?:(?:\r?\n)+[ \t].*)*/gm;
/** Vitest's tests in a source file: "if (import.meta.vitest) { … }". */
const VITEST_BLOCK = /^if \(import\.meta\.vitest\) \{[\s\S]*?^\}/gm;
/** "[tool.pytest.ini_options]" or "[tool:pytest]", up to the next heading. */
const PYTEST_SECTION = /^\[tool[.:]pytest\b[^\n]*\n(?:(?!\[[\w[])[^\n]*\n?)*?(?=^\[[\w[]|(?![\s\S]))/gm;
/** "test { … }" or "tasks.withType<Test> { … }", on one line or up to the brace with the same indentation. */
const GRADLE_TEST_BLOCK =
  /^([ \t]*)(?:test|tasks\.test|tasks\.(?:named|withType)\b[^\n{]*[tT]est[^\n{]*) *\{(?:[^\n]*\}[ \t]*$|[\s\S]*?^\1\})/gm;
/** The settings of Maven's test plugins, or a property such as "<skipTests>true</skipTests>". */
const SUREFIRE_SETTINGS =
  /<artifactId>maven-(?:surefire|failsafe)-plugin<\/artifactId>[\s\S]*?(?=<\/plugin>)|<(skipTests|maven\.test\.[\w.]+)>[^<]*<\/\1>/g;

const MIXED_FILES: [path: RegExp, MixedFile][] = [
  [/\.rs$/, withDoctests(RUST_DOCTESTS, mixBySections(findRustTests))],
  [/\.pyw?$/, withDoctests(PYTHON_DOCTESTS, mixBySections(findByPattern(UNITTEST_CLASS), addToPython))],
  [/\.[cm]?[jt]sx?$/, mixBySections(findByPattern(VITEST_BLOCK))],
  [/\.(?:md|rst|txt)$/, mixBySections(findByPattern(PYTHON_EXAMPLE))],
  [/(?:^|\/)package\.json$/, { combine: combineManifests }],
  [/(?:^|\/)(?:pyproject\.toml|setup\.cfg)$/, mixBySections(findByPattern(PYTEST_SECTION))],
  [/(?:^|\/)pom\.xml$/, { combine: combinePoms }],
  [/\.gradle(?:\.kts)?$/, mixBySections(findByPattern(GRADLE_TEST_BLOCK))],
];

export const findMixedFile = (path: string): MixedFile | undefined =>
  MIXED_FILES.find(([pattern]) => pattern.test(path))?.[1];

/** The text of the tests inside a code file. In a language that kcode cannot part, those are examples at a prompt. */
export function extractInlineTests(path: string, text: string): string {
  const findTests = findMixedFile(path)?.findTests ?? findByPattern(OTHER_EXAMPLE);
  return findTests(text)
    .map(({ start, end }) => text.slice(start, end))
    .join("\n");
}

/** The text with spaces in place of its tests, so that every other character keeps its line and its position. */
export function blankInlineTests(path: string, text: string): string {
  let result = text;
  for (const { start, end } of findMixedFile(path)?.findTests?.(text) ?? []) {
    result = applyTextEdit(result, { start, end, text: text.slice(start, end).replace(/[^\r\n]/g, " ") });
  }
  return result;
}

/**
 * For a file whose tests are whole sections. The first section takes the place of the first, and so on, and the last
 * place takes all that are left over. `add` puts them into a file that has no such place.
 */
function mixBySections(
  findTests: FindTests,
  add = (text: string, sections: string) => `${text}\n${sections}\n`,
): Required<MixedFile> {
  function combine(rest: string, tests: string): string {
    const wanted = findTests(tests).map(({ start, end }) => tests.slice(start, end));
    const places = findTests(rest);
    if (places.length === 0) return wanted.length === 0 ? rest : add(rest, wanted.join("\n"));

    let result = rest;
    // The edits go from the end, so that each leaves the positions of the others as they are.
    for (const [index, { start, end }] of [...places.entries()].reverse()) {
      result = applyTextEdit(result, { start, end, text: wanted.splice(index).join("\n") });
    }
    return result;
  }
  return { combine, findTests };
}

function withDoctests(language: DoctestLanguage, sections: Required<MixedFile>): MixedFile {
  return {
    combine: (rest, tests) => takeDoctests(language, sections.combine(rest, tests), tests),
    findTests: (text) => [...sections.findTests(text), ...findDoctests(language, text)],
  };
}

function findByPattern(pattern: RegExp): FindTests {
  return (text) =>
    [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

const RUST_TEST_ATTRIBUTE = /^#\[(?:cfg\(test\)|(?:\w+::)?test\b)/;

/** The items under `#[cfg(test)]` or `#[test]`, each with its attributes. */
function findRustTests(text: string): TextRange[] {
  const found: TextRange[] = [];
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

/** For package.json. A script that only `rest` has is kept, since the check may be that very script. */
function combineManifests(rest: string, tests: string): string {
  const kept = parseJson(rest);
  const wanted = parseJson(tests);
  if (!isRecord(kept) || !isRecord(wanted)) return rest;

  const listScripts = ({ scripts }: Record<string, unknown>) => (isRecord(scripts) ? scripts : {});
  const values = new Map(RUNNER_KEYS.map((key) => [key, wanted[key]]));
  if (kept.scripts || wanted.scripts) values.set("scripts", { ...listScripts(kept), ...listScripts(wanted) });

  let result = rest;
  for (const [key, value] of values) {
    const isSame = JSON.stringify(value) === JSON.stringify(kept[key]);
    if (!isSame) result = applyEdits(result, modify(result, [key], value, {}));
  }
  return result;
}

/** For pom.xml. A plugin that `tests` lacks loses its settings and keeps its name, so that the file stays valid. */
function combinePoms(rest: string, tests: string): string {
  const readName = (section: string) => section.match(/^<artifactId>[^<]*<\/artifactId>|^<[\w.]+>/)?.[0];
  const wanted = [...tests.matchAll(SUREFIRE_SETTINGS)].map(([section]) => section);
  return rest.replace(SUREFIRE_SETTINGS, (section, property) => {
    const index = wanted.findIndex((other) => readName(other) === readName(section));
    if (index >= 0) return wanted.splice(index, 1).join("");
    return property ? "" : section.replace(/<configuration\b[\s\S]*?<\/configuration>/g, "");
  });
}
