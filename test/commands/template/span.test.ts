import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseArguments } from "../../../src/commands/template/arguments.ts";
import { expandTemplate } from "../../../src/commands/template/expand.ts";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";

const pwsh = await optionalProgram("pwsh");
const spanOf = (source, words, shell = "bash") =>
  expandTemplate(`!\`${source}\``, parseArguments("", words), shell).pieces[1];
const HOSTILE = `it's "a" $(touch made) \`touch made\`; * $HOME \\ 中文`;

describe("in Bash", () => {
  const output = (source, words, cwd = undefined) => {
    const { command, env } = spanOf(source, words);
    return execFileSync("bash", ["-c", command], { env: { ...process.env, ...env }, cwd }).toString();
  };
  const QUOTINGS = String.raw`printf '[%s]' $1 "<$1>" '<$1>' $'<$1>\'' a/$1.ts "'$1'" '"$1"' \"$1 "$(printf '(%s)' $1)$1"`;
  const expected = (v) => `[${v}][<${v}>][<${v}>][<${v}>'][a/${v}.ts]['${v}']["${v}"]["${v}][(${v})${v}]`;

  test("an apostrophe or $(…) is data, whatever quotes surround it", () => {
    const { dir, has } = scratch({ "a.txt": "" });
    expect(output(QUOTINGS, [HOSTILE], dir)).toBe(expected(HOSTILE));
    expect(has("made")).toBe(false);
  });

  test("so is any other text", () => {
    const text = fc.string({ unit: fc.constantFrom(..."'\"\\$(){}*; \n&|a中"), minLength: 1 });
    fc.assert(
      fc.property(text, (value) => output(QUOTINGS, [value]) === expected(value)),
      { numRuns: 40 },
    );
  });

  test.for([
    ["printf '[%s]' $ARGUMENTS", ["-n", "b c"], "[-n][b c]"],
    ["printf '[%s]' \"$ARGUMENTS\"", ["-n", "b c"], "[-n b c]"],
    ["printf '[%s]' a $1 \"$2\"", [], "[a][]"],
    [String.raw`echo a b | awk '{print \$2, $0}'`, [], "b a b\n"],
    ["echo let me see $1 | sed s/a/o/", ["a's b"], "let me see o's b\n"],
    ["echo $(($1 + 1))", ["41"], "42\n"],
  ])("%s with %j", ([source, words, printed]) => {
    expect(output(source, words)).toBe(printed);
  });

  test.for([
    "eval echo $1",
    "echo $1 | sh",
    "sed -e 's/a/$1/' f",
    "/bin/sh -c 'echo $1'",
    'bash -lc "echo $1"',
    "echo $(($1))",
    "[[ $1 -eq 1 ]]",
    "python3 -c 'print($1)'",
    "python3.12 -I -c 'print($1)'",
    "node --eval $1",
    "bash --norc -e -c $1",
    "bash <<< $1",
    "echo $1 | python",
    "timeout 5 ssh host $1",
    "su -c $1",
    "printf -v $1 x",
    "declare $1",
    "echo ${PATH:$1}",
    "cd src && $ARGUMENTS",
  ])("%s, which would run its argument, takes only a plain word", (source) => {
    expect(spanOf(source, ["a[$(touch made)]"]).evaluatingSource).toBe(source);
    expect(spanOf(source, ["v1.2"])).toEqual({ command: expect.any(String), env: { KCODE_ARG_1: "v1.2" } });
  });

  test.for(["./deploy.sh $1", "bash scripts/a.sh $1", "node ~/kit/a.cjs $1", "python3 a.py $1", "gh issue view $1"])(
    "%s takes any text",
    (source) => {
      expect(spanOf(source, [HOSTILE]).evaluatingSource).toBeUndefined();
    },
  );
});

test.skipIf(!pwsh)("in PowerShell too, an argument is data whatever quotes surround it", () => {
  const { dir, has } = scratch();
  const source = String.raw`& { $args | % { "[$_]" } } $1 "<$1>" '<$1> it''s "$x" \$1' $1.ts a/$1 "$($1)" $ARGUMENTS`;
  const { command, env } = spanOf(source, [HOSTILE, "b c", "d"], "powershell");
  const printed = execFileSync(pwsh, ["-NoProfile", "-Command", command], {
    env: { ...process.env, ...env },
    cwd: dir,
  });
  const v = HOSTILE;
  expect(printed.toString().trim().split(/\r?\n/)).toEqual(
    [v, `<${v}>`, `<${v}> it's "$x" $1`, `${v}.ts`, `a/${v}`, v, "b c", "d"].map((word) => `[${word}]`),
  );
  expect(has("made")).toBe(false);
});
