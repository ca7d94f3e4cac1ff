import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createDetector } from "../../../src/supervisor/detect/detector.ts";
import { answer, edits, fails, reads, runs, times, user } from "../steps.ts";

function detect(happenings, settings = undefined, detector = createDetector(settings)) {
  return happenings.flatMap((happening) =>
    detector.see(happening).map((found) => ({ ...found, step: detector.step() })),
  );
}
const loops = (...args) => detect(...args).filter(({ kind }) => kind === "loop");

const javac = (name, line = 12) =>
  `Order.java:${line}: error: cannot find symbol\n  symbol:   method ${name}(String)\n1 error`;
const BUILD = fails("mvn -q compile", javac("getCustomValue"));
const MISSING = "ModuleNotFoundError: No module named 'erfa'";
const attempts = (output, run = fails) => times(4, (n) => [edits(n), run("check", output(n))]);

describe("a loop is found at its third repeat", () => {
  test.each([
    ["one failing command", times(4, () => BUILD), 2],
    ["the same error after different edits, on moving lines", attempts((n) => javac("getCustomValue", 12 + n)), 5],
    [
      "with MSBuild in Chinese",
      attempts((n) => `Plugin.cs(${10 + n},5): error CS0103: 当前上下文中不存在名称“ctx”\n已用时间 00:00:0${n}.31`),
      5,
    ],
    [
      "with Maven",
      attempts(
        (n) => `[ERROR] /src/A.java:[${9 + n},${n}] 找不到符号\n[INFO] Total time: ${n}.2 s\n[INFO] BUILD FAILURE`,
      ),
      5,
    ],
    [
      "with times, addresses and colours",
      attempts(
        (n) =>
          `\x1b[3${n}m2026-01-0${n + 1}T10:00:0${n}.1${n}Z Error: <Job at 0x7f3a${n}c> in /tmp/run${n}/x after ${n + 3}ms`,
      ),
      5,
    ],
    [
      "behind a pipe that hides the exit status",
      attempts(() => "FAILED test_total - assert 3 == 5\n1 failed", runs),
      5,
    ],
    [
      "an exception from the same method",
      attempts((n) => `java.lang.NullPointerException\n\tat erp.Order.total(Order.java:${n})`),
      5,
    ],
    ["in megabytes of output", attempts((n) => `${`compiling ${n}\n`.repeat(200_000)}${javac("x")}`), 5],
    [
      "from different commands",
      ["python a.py", "python3 a.py", "py -3 a.py"].map((command) =>
        fails(command, "ModuleNotFoundError: No module named 'yaml'"),
      ),
      2,
    ],
    ["swinging between two errors", times(5, (n) => [edits(n), fails("make", javac(n % 2 ? "a" : "b"))]), 9],
    ["across messages, whatever is said between", times(3, (n) => [answer(`Attempt ${n}`), BUILD, { type: "end" }]), 2],
    ["across the user's turns, with attempts", times(3, (n) => [user("still broken"), edits(n), BUILD]), 5],
    [
      "an edit that is refused in the same way",
      times(3, (n) => [
        reads("a", `${n}`),
        fails(`edit ${n}`, `\`the old text, in attempt ${n}\` was not found`, "edit"),
      ]),
      5,
    ],
    ["a compile error behind a sleep", times(3, () => fails("sleep 1; mvn compile", javac("x"))), 2],
    ["a rerun that the user asked for, and then one more", [BUILD, user("try again"), BUILD, BUILD], 2],
    [
      "one exception, whatever code the traceback quotes",
      ["from erfa import ErfaError", "import erfa", "check(expected)"].map((code, n) =>
        fails(
          `python ${n}.py`,
          `Traceback (most recent call last):\r\n  File "${n}.py", line 1, in <module>\r\n    ${code}\r\n${MISSING}`,
        ),
      ),
      2,
    ],
    [
      "in notebook cells, with other calls that work in between",
      times(3, (n) => [
        runs(`pip show ${n}`),
        fails(
          `cell ${n}`,
          `Error  Traceback (most recent call last)\n----> ${n} import errors${n}\n${MISSING}`,
          "other",
        ),
      ]),
      5,
    ],
    [
      "under a terminal's echo of the command",
      times(3, (n) => fails(`git commit -m "Fix\n- error ${n}\n- more"`, `- error ${n}\n- more"\nfatal: no email`)),
      2,
    ],
    [
      "with the same tests failing while more are added",
      attempts((n) => `test_errors${n} PASSED\nE  TypeError: bad\n=== 2 failed, ${n + 8} passed in 1s ===`),
      5,
    ],
    [
      "from one new script after another, each with its own prints",
      times(3, (n) => [edits(`print(${n})`), fails(`python try${n}.py`, `Trying ${n}\n${MISSING}`)]),
      5,
    ],
    ["a wrong result that exits with 0", times(3, (n) => [edits(n), runs("python repro.py", "total: 41")]), 5],
    ["one call, with a single other in between", [reads("a"), reads("a"), reads("b"), reads("a")], 3],
    ["one read", times(3, () => reads("a")), 2],
    ["one search that finds nothing", times(3, () => fails("grep x a", "")), 2],
    ["A/B alternation", times(6, (n) => reads(`${n % 2}`)), 4],
    ["a cycle of nine", times(27, (n) => reads(`${n % 9}`)), 18],
    ["an edit that is made and undone", times(6, (n) => [edits(n % 2), runs("check", "ok")]), 8],
  ])("%s", (_, happenings, step) => expect(loops(happenings)[0]).toMatchObject({ step, response: "advise" }));
});

describe("no loop", () => {
  test.each([
    ["sleeping while a long job runs", times(30, () => runs("sleep 60; tail -n 1 job.log", "step 4 of 9"))],
    ["the same in PowerShell", times(30, () => runs("Start-Sleep 60; Get-Content job.log -Tail 1", "4/9"))],
    ["a sleep and a look in turn", times(15, () => [runs("sleep 30"), reads("job.log")])],
    [
      "polling a server that is not up yet",
      times(30, () => fails("sleep 2 && curl localhost:8080 > out", "curl: (7) Connection refused")),
    ],
    ["polling a status", times(30, () => runs("gh run view 7", "build  in_progress"))],
    ["polling that the user asks for", times(9, () => [user("check again"), fails("curl erp/health", "Error: 503")])],
    ["a counter that grows", times(9, (n) => runs("wc -l out.csv", `${1_000_000 + n} out.csv`))],
    ["paging", times(30, (n) => reads(`big.java offset=${n * 200}`, "}"))],
    ["edit then build, with changing errors", times(12, (n) => [edits(n), fails("make", javac(`name${n}`))])],
    [
      "edit then build, with fewer failures",
      times(9, (n) => [edits(n), fails("npm test", `AssertionError: wrong total\n${9 - n} failing`)]),
    ],
    [
      "edit then build, nearer each time",
      times(9, (n) => [edits(n), fails("check", `AssertionError: Values differ:\n\n${n} !== 10`)]),
    ],
    [
      "one exception from one method after another",
      attempts((n) => `java.lang.NullPointerException\n\tat erp.Order.step${n}(Order.java:7)`),
    ],
    [
      "the same in Python",
      attempts((n) => `  File "a.py", line 1, in <module>\n  File "a.py", line 9, in step${n}\nKeyError: 'id'`),
    ],
    ["edit then a build that passes", times(12, (n) => [edits(n), runs("make", "BUILD SUCCESS")])],
    [
      "an error that is solved each time",
      times(6, (n) => [edits(n), BUILD, edits(`fix ${n}`), runs("mvn -q compile")]),
    ],
    [
      "a batch of moves and import fixes",
      times(20, (n) => [
        runs(`git mv a${n}.ts lib/`),
        edits(n),
        fails("tsc", `b${n}.ts(1,9): error TS2307: Cannot find module`),
      ]),
    ],
    ["searches that find nothing", times(12, (n) => fails(`grep name${n} a`, "[No output.]\nExit code 1"))],
    [
      "reruns that add debug output",
      times(6, (n) => [edits(`print(x${n})`), fails("python a.py", `x${n} = 1\nKeyError: 'id'`)]),
    ],
    [
      "a slip that is corrected at once",
      times(6, (n) => [fails(`edit ${n}`, "Read the file first.", "edit"), reads(n), edits(n)]),
    ],
    ["a script that keeps passing", times(12, (n) => [edits(n), runs("node test.js", "3 tests passed")])],
    ["a silent script", times(12, (n) => [edits(n), runs("node test.js", "[No output.]")])],
    ["a script whose result changes", times(12, (n) => [edits(n), runs("python repro.py", `total: ${n}`)])],
    [
      "checking that a failure is older than the change",
      [BUILD, runs("git stash"), BUILD, runs("git stash pop"), BUILD],
    ],
    ["going back to one file between new ones", times(9, (n) => [reads("index"), reads(n)])],
    ["reading logs that hold the same error", times(6, (n) => runs(`tail day${n}.log`, "TypeError: x is null"))],
  ])("%s", (_, happenings) => expect(loops(happenings)).toEqual([]));
});

describe("a suspicion, for the side model to judge", () => {
  const suspicions = (happenings) => detect(happenings).filter(({ kind }) => kind === "suspicion");

  test.each([
    [
      "a wrong result from one new call after another",
      times(3, (n) => runs(`load ${n}`, `try ${n}\nHALT at address 2`)),
    ],
    ["one error among others that change", times(3, (n) => fails("make", `${MISSING}\nerror: name${n}`))],
  ])("is raised by %s", (_, happenings) => {
    expect(loops(happenings)).toEqual([]);
    expect(suspicions(happenings)).toMatchObject([{ step: 2, repeats: 3, stepsAgo: [2, 1, 0] }]);
  });

  test.each([
    ["polling", times(9, () => runs("sleep 60; ./status", "the job is at step 4 of 9"))],
    ["a build that keeps passing", times(9, (n) => [edits(n), runs("make", "[INFO] BUILD SUCCESS")])],
    ["reading a file again after each edit", times(9, (n) => [edits(n), reads("a")])],
  ])("is not raised by %s", (_, happenings) => expect(suspicions(happenings)).toEqual([]));

  test("comes ever more rarely for a banner that every output has", () => {
    const banners = times(100, (n) => runs(`tool ${n}`, `The simulator, version 3.8\n${n}`));
    expect(suspicions(banners).map(({ step }) => step)).toEqual([2, 4, 7, 12, 20, 32, 50, 77]);
  });
});

test("time limits that different programs run into are different failures", () => {
  const timedOut = (command) => fails(command, "The command timed out after 120 s.");
  expect(loops(["npm install", "mvn test", "cd web && vite build"].map(timedOut))).toEqual([]);
  expect(loops(["mvn test", "mvn -o test", "cd erp && CI=1 mvn -q test"].map(timedOut))).toHaveLength(1);
});

const ladder = (...args) =>
  loops(...args)
    .map(({ response, repeats }) => `${response} ${repeats}`)
    .slice(0, 3);

test.each([
  [undefined, ["advise 3", "warn 6", "stop 8"]],
  [{ repeats: 2 }, ["advise 2", "warn 6", "stop 8"]],
  [{ repeats: 9 }, ["advise 9", "stop 11", "stop 12"]],
  [{ enabled: false }, []],
])("advice comes before the stop, with the settings %j", (settings, wanted) => {
  expect(
    ladder(
      times(12, () => BUILD),
      settings,
    ),
  ).toEqual(wanted);
});

test("an unchanged result that may be the right one gets one word and no stop", () => {
  expect(ladder(times(20, (n) => [edits(n), runs("python report.py", "total: 41")]))).toEqual(["advise 3"]);
});

test("the same error after different edits is advised and warned, and stopped only once the edits end", () => {
  const trying = times(12, (n) => [edits(n), BUILD]);
  expect(ladder(trying)).toEqual(["advise 3", "warn 6", "warn 11"]);
  const stops = loops([...trying, ...times(5, () => BUILD)]).filter(({ response }) => response === "stop");
  expect(stops).toMatchObject([{ repeats: 17 }]);
});

test("a cycle gets one word a lap", () => {
  expect(ladder(times(40, (n) => reads(`${n % 4}`)))).toEqual(["advise 3", "warn 6", "stop 8"]);
});

test("after the user has spoken, a loop gets advice again before it is stopped", () => {
  const detector = createDetector();
  detect(
    times(8, () => BUILD),
    undefined,
    detector,
  );
  expect(ladder([user("try the other jar"), edits(1), ...times(6, () => BUILD)], undefined, detector)).toEqual([
    "advise 9",
    "warn 12",
    "stop 14",
  ]);
});

test("a failure that was solved and is back is a pitfall", () => {
  const kinds = detect([BUILD, edits(1), runs("mvn -q compile"), edits(2), BUILD, BUILD]).map(({ kind }) => kind);
  expect(kinds.filter((kind) => kind !== "suspicion")).toEqual(["failure", "pitfall", "failure"]);
});

test.each([
  [
    "Done. I'm not entirely sure this covers the Oracle case. Bye.",
    "I'm not entirely sure this covers the Oracle case.",
  ],
  ["改好了。我不太确定这个字段是否存在。", "我不太确定这个字段是否存在。"],
  ["这可能是缓存的问题", "这可能是缓存的问题"],
  ["已尽可能减少查询，这里不可能为空。", undefined],
  ["All tests pass.\n```js\n// maybe later\nconst x = 1;\n```\nSee `maybe`.", undefined],
])("the doubt in %j", (text, sentence) => expect(detect([answer(text)])[0]?.sentence).toBe(sentence));

test("whatever happens, no loop is stopped before it was advised in that turn", () => {
  const happening = fc.constantFrom(
    BUILD,
    BUILD,
    BUILD,
    BUILD,
    reads("a"),
    reads("a"),
    edits(1),
    runs("sleep 1"),
    user("go"),
  );
  fc.assert(
    fc.property(fc.array(happening, { minLength: 30, maxLength: 120 }), (happenings) => {
      const detector = createDetector();
      let advised = false;
      for (const each of happenings) {
        if (each.type === "user") advised = false;
        for (const { response } of detector.see(each)) {
          if (response === "stop") expect(advised).toBe(true);
          advised ||= response === "advise";
        }
      }
    }),
  );
});

test("a search that finds nothing has not failed, but a silent command has", () => {
  expect(detect([fails("cd src && grep -r name .", ""), fails("./check", "")])).toMatchObject([
    { kind: "failure", step: 1 },
  ]);
});
