// The pages for contributors name files and functions, and must not outlive them.
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const PATH = /(?<=`)(?:src|test|scripts|bench|docs)\/[\w./-]*(?=`)/g;
/** As in: `Toolbox.call` (`src/runtime/toolbox.ts`). */
const NAME_IN_FILE = /`([\w.]+)` \(`(src\/[\w./-]+\.ts)`\)/g;

test.each(["AGENTS.md", "docs/architecture.md"])("the paths in %s exist", (page) => {
  const paths = readFileSync(page, "utf8").match(PATH);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test("each function on the architecture page is in the file that it names", () => {
  const places = [...readFileSync("docs/architecture.md", "utf8").matchAll(NAME_IN_FILE)];
  const isDeclared = ([, name, path]) =>
    new RegExp(`(?:function|const|class|interface) ${name.split(".")[0]}\\b`).test(readFileSync(path, "utf8"));
  expect(places.length).toBeGreaterThan(20);
  expect(places.filter((place) => !isDeclared(place)).map(([text]) => text)).toEqual([]);
});
