import fc from "fast-check";
import { expect, test } from "vitest";
import { createControlEscaper, escapeControls, toJsonLine } from "../../src/terminal/escape.ts";
import { sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { openTerminal } from "../support/terminal.ts";

const pieces = fc.array(fc.string({ unit: fc.constantFrom("\x1b", "\x9b", "\r", "\n", "\u202e", "\x7f", "a", "中") }));
const CONTROL = /(?![\n\t])[\p{Cc}\u202e]/u;

test("no control survives, however the text is split", () => {
  fc.assert(
    fc.property(pieces, (parts) => {
      const shown = [...parts, "."].map(createControlEscaper()).join("");
      expect(shown).toBe(escapeControls(`${parts.join("")}.`));
      expect(shown).not.toMatch(CONTROL);
    }),
  );
});

test("a JSON line holds no control and parses back", () => {
  fc.assert(
    fc.property(pieces, (parts) => {
      expect(toJsonLine(parts)).not.toMatch(CONTROL);
      expect(JSON.parse(toJsonLine(parts))).toEqual(parts);
    }),
  );
});

test.each([[[]], [["--plain"]]])("a model, a file and a file's name cannot drive the terminal %j", async (flags) => {
  const title = "\x1b]0;taken\x07";
  const box = await sandbox();
  box.model.reply(
    use("write", { path: "a\u202e\x9b.txt", content: `${title}\x1b[2J\n` }),
    use("bash", { command: `true '${title}'` }),
    { text: ["\x1b", "]0;taken", "\x07 [link](<http://a/\x1b]0;taken\x07>) &#27;]0;taken&#7; \x9b2J ", "THE END"] },
  );
  const terminal = await openTerminal(box, [...flags, "--allow", "write,shell"]);
  terminal.send("go");
  await terminal.sees("THE END");
  expect(terminal.text()).toContain("␛]0;taken␇");
  for (const sequence of ["\x1b]0;", "\x1b[2J", "\x9b", "\u202e", "\x1b]8;;http"]) {
    expect(terminal.raw).not.toContain(sequence);
  }
});
