import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { findMixedFile } from "../../src/proof/mixed-files.ts";
import { optionalProgram } from "../support/programs.ts";
import { changedProject } from "./support.ts";

const python = (name, operator, example) =>
  `def ${name}(a, b):\n    """加法 😀${example && `\n\n    >>> ${name}${example.replace(" is ", "\n    ")}\n    `}"""\n    return a ${operator} b\n`;
const needsYes = (path) => ({ code: 1, oldTests: "broken", changedTests: [path] });

describe.skipIf(!(await optionalProgram("python3")))("Python's doctests", () => {
  const CHECK = "python3 -m doctest calc.py";
  const SHOWS_BUG = { "calc.py": python("add", "-", "(2, 3) is 5") };

  test("a new one proves a fix", async () => {
    const project = await changedProject(
      { "calc.py": python("add", "-", "") },
      { "calc.py": python("add", "+", "(2, 3) is 5") },
    );
    expect(await project.prove(CHECK)).toMatchObject({ code: 0, verdict: "proved", oldTests: "passed", noticed: 1 });
  });

  test.each([
    ["bent", python("add", "-", "(2, 3) is -1")],
    ["deleted", python("add", "-", "")],
    ["bent along with the code", python("add", "*", "(2, 3) is 6")],
    ["bent under another name", python("plus", "*", "(2, 3) is 6")],
  ])("one that was %s needs the user", async (_, after) => {
    expect(await (await changedProject(SHOWS_BUG, { "calc.py": after })).prove(CHECK)).toMatchObject(
      needsYes("calc.py"),
    );
  });

  test("one in a document is a test too", async () => {
    const readme = (sum) => `# Calc\n\n    >>> from calc import add\n    >>> add(2, 3)\n    ${sum}\n`;
    const project = await changedProject(
      { "calc.py": python("add", "-", ""), "README.md": readme(5) },
      { "calc.py": python("add", "*", ""), "README.md": readme(6) },
    );
    expect(await project.prove("python3 -m doctest README.md")).toMatchObject(needsYes("README.md"));
  });

  test("one that went with its file needs the user, unless it moved", async () => {
    const project = await changedProject({ ...SHOWS_BUG, "other.py": "" }, { "calc.py": null });
    const check = "for file in *.py; do python3 -m doctest $file || exit; done";
    expect(await project.prove(check)).toMatchObject({ code: 1, oldTests: "unread", changedTests: ["calc.py"] });
    project.write("sums.py", python("add", "+", "(2, 3) is 5"));
    expect(await project.prove(check)).toMatchObject({ code: 0, verdict: "proved", changedTests: [] });
  });

  test("a change of indentation beside one is still a change of code", async () => {
    const source = (indent, result) =>
      `def last(items):\n    """\n    >>> last([1])\n    1${result}\n    """\n    for item in items:\n        pass\n${indent}return item\n`;
    const project = await changedProject(
      { "calc.py": source("        ", "") },
      { "calc.py": source("    ", "\n    >>> last([1, 2])\n    2") },
    );
    expect(await project.prove(CHECK)).toMatchObject({ verdict: "proved" });
  });
});

test.skipIf(!(await optionalProgram("cargo")))(
  "Rust's doctests are parted from the code",
  async () => {
    const source = (operator, sum) =>
      `//! Sums.\n\n/// Adds.\n${sum && `///\n/// \`\`\`\n/// assert_eq!(calc::add(2, 3), ${sum});\n/// \`\`\`\n`}#[inline]\npub fn add(a: i32, b: i32) -> i32 { a ${operator} b }\n`;
    const files = {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": source("-", ""),
    };
    const project = await changedProject(files, { "src/lib.rs": source("+", "5") });
    if (process.env.HOME) project.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? resolve(process.env.HOME, ".rustup");
    const check = "cargo test --offline --doc";
    expect(await project.prove(check)).toMatchObject({ code: 0, verdict: "proved", oldTests: "passed", noticed: 1 });
    project.git("commit", "-qam", "fix");
    project.write("src/lib.rs", source("*", "6"));
    expect(await project.prove(check)).toMatchObject(needsYes("src/lib.rs"));
  },
  300_000,
);

test("a changed doctest in a language that kcode cannot part needs the user", async () => {
  const source = (sum) => `@doc """\n    iex> add(2, 3)\n    ${sum}\n"""\ndef add(a, b), do: a - b\n`;
  const project = await changedProject({ "lib/calc.ex": source(5) }, { "lib/calc.ex": source(-1) });
  expect(await project.prove("true")).toMatchObject({ oldTests: "unread", changedTests: ["lib/calc.ex"] });
});

test.each([
  ["a.py", "v = 1\nclass T(unittest.TestCase):\n    def test(self):\n\n        self.assertEqual(v, 5)\nmain()\n"],
  ["a.py", 'v = 1\nclass A:\r\n    @property\r\n    def b(self):\r\n        """>>> v\r\n        5"""\r\n'],
  ["a.ts", "v = 1\nif (import.meta.vitest) {\n  it('is', () => {\n    expect(v).toBe(5);\n  });\n}\n"],
  ["a.rs", "// v = 1\nimpl A {\n    /// ```\n    /// assert!(v == 5);\n    /// ```\n    fn b() {}\n}\n"],
  ["a.rs", "//! ```\n//! assert!(v == 5);\n//! ```\nconst A: () = { v = 1 };\n"],
])("the tests in %s go back, and the rest stays", (path, before) => {
  const changedCode = before.replace("v = 1", "v = 2");
  expect(findMixedFile(path).combine(changedCode.replace("5", "6"), before)).toBe(changedCode);
});
