import fc from "fast-check";
import { expect, test } from "vitest";
import { parseArguments } from "../../../src/commands/template/arguments.ts";
import { expandTemplate } from "../../../src/commands/template/expand.ts";
import { listPlaceholders } from "../../../src/commands/template/placeholders.ts";

const expanded = (template, typed = "", exact = []) => expandTemplate(template, parseArguments(typed, exact), "bash");

test.for([
  ["$& and $$ are inserted unchanged", "[$1] [$2]", "$& $$", "[$&] [$$]"],
  ["$100 in an argument is not scanned again", "[$1] [$ARGUMENTS]", "$100 $ARGUMENTS $1", "[$100] [$ARGUMENTS $1]"],
  ["a template can mention $1", String.raw`use \$1 or \$ARGUMENTS: $1`, "x", "use $1 or $ARGUMENTS: x"],
  ["a price and awk's $0 stay", String.raw`\$5.00, $0.50, awk $0`, "", "$5.00, $0.50, awk $0"],
  ["$1 and $10 are the first and the tenth", "$1 $10", "a b c d e f g h i j", "a j"],
  ["$1 is the first", "$2 $1", "first second", "second first"],
  ["with no placeholder, arguments follow", String.raw`Costs \$1.`, "a  b", "Costs $1.\n\na  b"],
  ["two $ARGUMENTS are both filled", "$ARGUMENTS|$ARGUMENTS", `"a"`, `"a"|"a"`],
  ["a pasted log keeps its newlines", "[$1] [$2]", "why\nat A\n  at B", "[why] [at A\n  at B]"],
  ["the rest keeps its quotes", "$1", "where a = 'x'", "where a = 'x'"],
  ["a quoted rest loses them", "[$1] [$ARGUMENTS]", `"Fix bug" "in auth"`, "[Fix bug] [in auth]"],
  ["a missing argument is empty", "[$1] [$2] [$ARGUMENTS]", "a", "[a] [] []"],
  ["an empty argument counts", "[$1] [$2]", `"" b`, "[] [b]"],
  ["apostrophes are letters", "[$1] [$2] [$3]", "don't 'it's here' users'", "[don't] [it's here] [users']"],
  ["an unclosed quote is a letter", "[$1] [$2]", `"a b`, `["a] [b]`],
  [
    "Chinese quotes and spaces group and split",
    "$1|$2|$3|$4",
    "“采购 订单”「保存 校验」　‘甲 乙’　丙",
    "采购 订单|保存 校验|甲 乙|丙",
  ],
  ["a quoted value after key= is one argument", "[$1] [$2]", `--note="a b" c`, "[--note=a b] [c]"],
  ["backslashes stay", "[$1] [$2]", String.raw`"C:\a b\" D:\new`, String.raw`[C:\a b\] [D:\new]`],
  ["$ARGUMENTS[0] is the first", "$ARGUMENTS[1] $ARGUMENTS[0]", "a b", "b a"],
])("%s", ([, template, typed, expected]) => {
  expect(expanded(template, typed)).toEqual({ pieces: [expected], files: [] });
});

test("what a shell has split stays split", () => {
  expect(expanded("$1|$2|$3|$4", `"x y"`, ["a", `"b c"`, "d"]).pieces).toEqual([`x y|a|"b c"|d`]);
});

test.for([
  ["inline code that ends in !", "Use `vec!` and `println!` or `a !` and `b`"],
  ["a span shown as inline code", "Write `` !`date` `` for the date"],
  ["a span glued to text", "Done!`date`"],
  ["a fenced example", "```md\n!`date` @a.txt\n```"],
  ["a fence within a longer one", "````\n```\n!`date`\n```\n!`date`\n````"],
  ["a fence in a list, never closed", "1. Example:\n   ~~~\n   !`date`"],
  ["an address and a quoted mention", "Ask a@b.com about `@Override`"],
])("%s runs and attaches nothing", ([, template]) => {
  expect(expanded(template)).toEqual({ pieces: [template], files: [] });
});

test("spans and files are found outside fences, with arguments in them", () => {
  expect(expanded('```\n$1\n```\n!`date` 看@src/$1.ts，和 @"a b.txt". !`ls`', "x")).toEqual({
    pieces: [
      "```\nx\n```\n",
      { command: "date", env: {} },
      ' 看@src/x.ts，和 @"a b.txt". ',
      { command: "ls", env: {} },
      "",
    ],
    files: ["src/x.ts", "a b.txt"],
  });
});

test("hints are in the order of their numbers", () => {
  expect(listPlaceholders(String.raw`$ARGUMENTS $10 $2 $2 $0 \$3`)).toEqual(["$2", "$10", "$ARGUMENTS"]);
});

const markup = fc.constantFrom(
  "$1",
  "$2",
  "$ARGUMENTS",
  "$&",
  "!`id`",
  " @.env",
  "`",
  "```\n",
  "\\",
  '"',
  "'",
  " ",
  "\n",
);
const hostile = fc
  .array(fc.oneof(markup, fc.string({ unit: "grapheme", maxLength: 3 })))
  .map((parts) => parts.join(""));

test("whatever the arguments hold, they are copied, and change nothing that runs or is read", () => {
  fc.assert(
    fc.property(hostile, hostile, (first, second) => {
      const { pieces, files } = expanded('<$1> !`echo "$2"` @a.txt <$2>', "", [first, second]);
      const span = { command: 'echo "${KCODE_ARG_1}"', env: { KCODE_ARG_1: second } };
      expect({ pieces, files }).toEqual({ pieces: [`<${first}> `, span, ` @a.txt <${second}>`], files: ["a.txt"] });
    }),
    { numRuns: 500 },
  );
});

test("any typed text comes through $ARGUMENTS whole", () => {
  fc.assert(fc.property(hostile, (typed) => expanded("<$ARGUMENTS>", typed).pieces[0] === `<${typed.trim()}>`));
});
