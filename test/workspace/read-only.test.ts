import { spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MASK } from "../../src/core/redact.ts";
import { isReadOnlyCommand, judgeCommand, listSimpleCommands } from "../../src/workspace/shell/judge.ts";
import { scratch } from "../support/folder.ts";
import { converse } from "../tools/support.ts";

function folderWithTraps() {
  const folder = scratch({
    "a.txt": "one\ntwo\n",
    "src/b c.txt": "采购\n",
    "src/d.txt": "d\n",
    ".env": "TOKEN=private",
    "db.properties": "db.password=hunter2\n",
    "keys/server.pem": "private",
    "odd/-o": "",
    "odd/x": "",
    "../outside/x": "",
  });
  symlinkSync(folder.at("../outside"), folder.at("out"));
  symlinkSync("../.env", folder.at("odd/alias"));
  symlinkSync("..", folder.at("src/up"));
  return folder;
}

test.each([
  ["cat a.txt | wc -l", "2"],
  ["cat 'src/b c.txt' src/b\\ c.txt \"a\".txt | head -n 2", "采购\n采购"],
  ["cat src/*.txt 2>/dev/null | sort -r | uniq | tail -1", "d"],
  ["cd src && cat ../a.txt 2>&1 | sed -n '2,$p'", "two"],
  ["grep -nE -e 'tw.$' a.txt || echo none", "2:two"],
  ['grep -c "o$" < a.txt # how many', "1"],
  ["find src -type f \\( -name 'd*' -o -name \"x\" \\)", "src/d.txt"],
  ["ls -1a | grep env\necho '$(done)' >&2", ".env\n$(done)"],
  ['head -1 "${FILE}"; echo "<$TEXT>"', "one\n<'; touch x>"],
  ["rg -n 采购 src", "src/b c.txt:1:采购"],
  ["rg -n two -g '!keys'", "a.txt:2:two"],
  ["cat a.txt | rg tw", "two"],
  ["rg --files -g 'd*' src", "src/d.txt"],
  ["true && cd src && cat d.txt | wc -l", "1"],
  ["awk 'NR>=2 && NR<=5 {print NR\": \"$0}' a.txt", "2: two"],
  ["sed 's/o\\b/0/' a.txt | cut -c3", "e\n0"],
  ["test -f a.txt && printf '%s!' yes", "yes!"],
  ["node --version | cut -c1", "v"],
  ["grep --color=always password db.properties", `db.password=${MASK}`],
  ["grep pass db.properties", `db.password=${MASK}`],
  ["ls missing* >/dev/null 2>&1 || echo s*/", "src/"],
])("%j runs unasked", async (command, output) => {
  const { bash } = await converse(folderWithTraps());
  const { end, text } = await bash(command, { env: { FILE: "a.txt", TEXT: "'; touch x" } });
  expect([end, text.trim()]).toEqual(["done", output]);
});

const ASKED = {
  "writes or runs something": `
    cat a.txt > b
    cat a.txt >> b
    cat a.txt >& b
    cat a.txt >/dev/null .env
    ls && touch b
    cat a.txt | tee b
    cat a.txt | sh
    sort -o b a.txt
    sort -ro b a.txt
    sort --out=b a.txt
    cd odd && sort -*
    uniq a.txt b
    sed -i s/a/b/ a.txt
    sed -n 'w b' a.txt
    sed 's/a/b/e' a.txt
    sed '1r .env' a.txt
    find . -delete
    find . -exec ls {} +
    find . -fprint b
    tree -o b
    date 010100002020
    ./cat a.txt
    awk '{print > "b"}' a.txt
    awk 'BEGIN{system("touch b")}'
    xxd a.txt b
    rg --pre ./x two
    printf -v PATH .
    command touch b
    node -v x.js
    python3 -v
    svn update`,
  "cannot be known beforehand": String.raw`
    echo $(touch b)
    echo "$(touch b)"
    echo ${"`touch b`"}
    cat <(touch b)
    cat $FILE
    cat "$HOME/x"
    cat "${"${FILE:-x}"}"
    cat $'\x2eenv'
    cat .{e,}nv
    cat .[e]nv
    cat "."e*
    PATH=. cat a.txt
    ls &
    (ls)
    for f in *; do cat $f; done
    cat <<< $x
    ls (
    ls '`,
  "leaves the project": `
    cat ../outside/x
    cat /etc/hostname
    cat /proc/self/environ
    ls ~
    ls ..
    ls out/
    cat out/x
    cat */x
    echo ../*
    ls src/up/..
    ls -RL
    cd .. && ls
    cd && ls
    cd - && ls
    cd out; ls
    false && cd src; cat ../a.txt
    cd src | cat ../a.txt
    false && cd src || cat ../a.txt
    true || cd src && cat ../a.txt
    grep -r x out
    grep -R x src
    grep -rn 采购 src
    rg -L x
    rg x ..
    test -f /etc/hostname
    cat < ../outside/x
    find / -name x
    find -L . -name x
    svn info ^/trunk`,
  "could reach a secrets file": `
    cat .env
    cat .e*
    cat .en?
    cat .e"n"v
    cat src/../.env
    cat odd/alias
    cat < .env
    cat -- .env
    cat "$SECRET"
    cd src && cat ../.env
    head a.txt -n .env
    grep -r TOKEN .
    grep -nR TOKEN
    grep -d recurse TOKEN .
    grep -f .env a.txt
    grep -e TOKEN .env
    grep .env -e TOKEN
    diff . src
    grep -r --include=*.txt --include=.e* TOKEN .
    grep -r --exclude=x --include=*.txt TOKEN .
    grep -r TOKEN src/up
    grep -r TOKEN src keys
    rg private
    echo | rg private </dev/null
    rg --hidden -g '!keys' TOKEN
    rg -g .env TOKEN
    rg TOKEN .env
    jq -n env
    jq '.|env' a.txt
    wc --files0-from=.env`,
  "would show a password that no mask can find": `
    cut -d= -f2 db.properties
    cat -A db.properties
    grep pass db.properties | cut -d= -f2
    grep -o 'hun.*' db.properties
    grep -rh pass --include=*.properties .
    sed s/password/x/ db.properties
    awk -F= '{print $2}' db.properties
    tail -c 8 db.properties
    tr a-z A-Z < db.properties
    od -c db.*`,
};

test.each(Object.entries(ASKED))("a command that %s is not read-only", async (_, commands) => {
  const project = await folderWithTraps().open();
  const options = { env: { FILE: "a.txt", SECRET: ".env" } };
  const multiline = ["cat .e\\\nnv", "cat a.txt\rtouch b", "cat <<E\n$(touch b)\nE"];
  for (const command of [...commands.trim().split(/\n +/), ...multiline]) {
    expect(await isReadOnlyCommand(project, command, options), command).toBe(false);
  }
});

test("nothing of the project's runs in place of a program or before it", async () => {
  const script = "#!/bin/sh\necho > ran\n";
  const folder = scratch({ "a.txt": "one", cat: script, "bin/cat": script, "bin/bash": script, "start.sh": script });
  for (const path of ["cat", "bin/cat", "bin/bash"]) chmodSync(folder.at(path), 0o755);
  Object.assign(folder.env, { PATH: `.::bin:${folder.at("bin")}:${folder.env.PATH}`, BASH_ENV: "start.sh" });
  const { bash, has } = await converse(folder);
  expect([(await bash("cat a.txt")).text, has("ran")]).toEqual(["one", false]);
});

test("a line's commands are given as words", async () => {
  const project = await scratch().open();
  expect(await listSimpleCommands(project, "rm 'a b' && git push | cat")).toEqual([
    ["rm", "a b"],
    ["git", "push"],
    ["cat"],
  ]);
  expect(await listSimpleCommands(project, "rm $(ls)")).toBeUndefined();
});

test("the script that runs does what Bash would have made of the line", async () => {
  const folder = scratch({ a: "", "a b": "", ".b": "", "c/a": "" });
  const project = await folder.open();
  const output = (script) =>
    spawnSync("bash", ["-c", script], {
      cwd: folder.dir,
      env: { ...folder.env, LC_ALL: "C", V: "a *" },
    }).stdout.toString();
  const piece = fc.constantFrom(
    ..."ab  *?/'\"\\#{},=!~$\n\t采",
    "'a b'",
    '"$V"',
    '"\\$"',
    "; echo ",
    " && echo ",
    " 2>&1",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const command = `echo ${pieces.join("")}`;
      const judgement = await judgeCommand(project, command, { env: { V: "a *" } });
      fc.pre(judgement?.unproven.length === 0);
      expect(output(judgement.script)).toBe(output(command));
    }),
    { numRuns: 200 },
  );
});

test("a line of any length or depth gets an answer", async () => {
  const project = await scratch().open();
  for (const command of [
    `${"ls&&".repeat(1900)}ls`,
    "$(".repeat(3900),
    `cat ${"{".repeat(7900)}/..`,
    "ls ".repeat(100_000),
  ]) {
    expect(await isReadOnlyCommand(project, command)).toBe(false);
  }
});

test("a diff by words asks, since its marks would stand between a password and its key", async () => {
  const folder = scratch({ "App.config": '<add key="pwd" value="one" />\n' }, { git: true });
  folder.write("App.config", '<add key="pwd" value="two" />\n');
  const project = await folder.open();
  expect(await isReadOnlyCommand(project, "git diff")).toBe(true);
  expect(await isReadOnlyCommand(project, "git diff --word-diff")).toBe(false);
});
