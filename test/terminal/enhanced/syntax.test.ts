import fc from "fast-check";
import { expect, test } from "vitest";
import { CodeHighlighter } from "../../../src/terminal/enhanced/syntax.ts";

const look = new Proxy({}, { get: (_, name) => (text) => `«${name}:${text}»` });

test("a comment stays one over several lines, and a line that is still growing leaves no trace", () => {
  const syntax = new CodeHighlighter(look);
  syntax.preview("/* not yet", "java");
  expect(["return 1; /* a", "return */ x", "return"].map((line) => syntax.line(line, "java"))).toEqual([
    "«notable:return» «warning:1»; «muted:/* a»",
    "«muted:return */» x",
    "«notable:return»",
  ]);
});

test("colouring changes no character, in any language or none", () => {
  const piece = fc.constantFrom(..."<>&\"'`中 a1#\\", "&lt;", "/*", "*/", "<span>", "</span>", "${", "<!--", "select ");
  const lines = fc.array(fc.string({ unit: piece }));
  const language = fc.constantFrom("java", "C#", "xml", "ts", "KSQL", "sh", "yaml", "constructor", "");
  fc.assert(
    fc.property(lines, language, (code, name) => {
      const syntax = new CodeHighlighter(look);
      expect(code.map((line) => syntax.line(line, name).replace(/«\w+:|»/g, ""))).toEqual(code);
    }),
  );
});
