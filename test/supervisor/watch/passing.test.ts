import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../../src/core/hash.ts";
import { createForceQuit } from "../../../src/supervisor/watch/force-quit.ts";
import { createInputWriter } from "../../../src/supervisor/watch/terminal.ts";
import { eventually, PROGRAM, sandbox } from "../../support/kcode.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";

const inTerminal = (box, script) => openTerminal(box, ["watch", "--", "sh", "-c", script], { ready: "ready" });

describe("on pipes", () => {
  test("bytes, streams, arguments, environment and exit status stay as they are", async () => {
    const box = await sandbox();
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
    const script = 'cat >in; test -t 1 && printf "%s\\n" "$1" "$KCODE_API_KEY"; seq 50000; echo oops >&2; exit 7';
    const program = box.start("watch", "--", "sh", "-c", script, "sh", "--help 中 $HOME");
    program.child.stdin.end(bytes);
    const { code, stdout, stderr } = await program.finished();
    const numbers = Array.from({ length: 50_000 }, (_, index) => index + 1);
    expect(sha256(stdout)).toBe(sha256(["--help 中 $HOME", box.env.KCODE_API_KEY, ...numbers, ""].join("\n")));
    expect([code, stderr, box.bytes("in").equals(bytes)]).toEqual([7, "oops\n", true]);
  });

  test("it ends with the program, whatever that leaves unread or running", async () => {
    const box = await sandbox();
    const program = box.start("watch", "--", "sh", "-c", 'trap "" HUP; exec 3<&0; sleep 600 & echo $!');
    program.child.stdin.write(Buffer.alloc(1_000_000));
    const { code, stdout } = await program.finished();
    expect([code, process.kill(Number(stdout))]).toEqual([0, true]);
  });

  test.each([
    ["SIGTERM", 'trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done', 9],
    // The child says that it is ready, because a shell loses a signal that comes while it is starting one.
    ["SIGINT", `node -e 'console.log("ready"); setTimeout(() => {}, 600_000)'; echo on`, 130],
    ["SIGHUP", "echo ready; exec sleep 600", 129],
  ])("%s reaches the program", async (signal, script, code) => {
    const program = (await sandbox()).start("watch", "--", "sh", "-c", script);
    await eventually(() => program.stdout.includes("ready"));
    program.child.kill(signal);
    expect((await program.finished()).code).toBe(code);
  });

  test.each([
    [["--", "no-such-agent"], 127, /There is no program no-such-agent/],
    [[], 2, /kcode watch -- kimi/],
  ])("%j is refused", async (args, code, message) => {
    expect(await (await sandbox()).kcode("watch", ...args)).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
    });
  });
});

describe("in a terminal", () => {
  test("raw keys and a long paste go in, and a bare line feed comes out", async () => {
    const box = await sandbox();
    const keys = `${KEY.ctrlC}${KEY.ctrlD}${KEY.up}中\r${"x".repeat(200_000)}`;
    const script = `stty raw -echo; printf "ready\\n"; head -c ${Buffer.byteLength(keys)} | tee keys`;
    const terminal = await inTerminal(box, script);
    createInputWriter(terminal.child.fd, () => terminal.code === undefined)(Buffer.from(keys));
    expect(await terminal.exited()).toBe(0);
    expect([box.read("keys") === keys, terminal.raw.slice(0, 6)]).toEqual([true, "ready\n"]);
  });

  test("the size follows the window, and Ctrl+C interrupts", async () => {
    const script = 'trap "stty size" WINCH; stty size; echo ready; while :; do sleep 0.05; done';
    const terminal = await inTerminal(await sandbox(), script);
    await terminal.sees("30 100");
    terminal.resize(71, 19);
    await terminal.sees("19 71");
    terminal.press(KEY.ctrlC);
    expect(await terminal.exited()).toBe(130);
  });

  test("a full-screen program that is killed leaves the terminal as it was", async () => {
    const script = String.raw`printf '\033[?1049h\033[?25l\033[?1002;2004h\033[31mready'; read line; kill -9 $$`;
    const terminal = await inTerminal(await sandbox(), script);
    terminal.press(KEY.enter);
    expect(await terminal.exited()).toBe(137);
    expect(terminal.screen.buffer.active.type).toBe("normal");
    expect(terminal.screen.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: "none" });
    expect(terminal.raw).toContain("\x1b[?25h");
  });

  test("Ctrl+Z and fg work from a shell, whose terminal settings come back", async () => {
    const box = await sandbox({ "agent.sh": 'echo started; read line; echo "got $line"; stty raw' });
    const terminal = await inTerminal(box, "PS1='ready> ' exec bash --norc");
    terminal.send(`stty -g >before; node '${PROGRAM}' watch -- sh agent.sh`);
    await terminal.sees("started");
    terminal.press("\x1a");
    await terminal.sees("Stopped");
    terminal.send("fg; stty -g >after; echo over-$?");
    await terminal.sees(/over-\$\?\n.*watch/);
    terminal.send("on");
    await terminal.sees(/got on[\s\S]*over-0/);
    terminal.send("exit");
    await terminal.exited();
    expect(box.read("after")).toBe(box.read("before"));
  });
});

test("two quick presses of Ctrl+C leave an agent that ignores keys and signals", async () => {
  const terminal = await inTerminal(await sandbox(), 'trap "" INT TERM; stty raw; echo ready; sleep 600');
  terminal.press("\x03", "\x03");
  expect(await terminal.exited()).toBe(137);
});

test.each([
  ["one press", ["\x03"], false],
  ["two slow presses", ["\x03", 1500, "\x03"], false],
  ["two presses and more typing", ["\x03", "\x03", "go on"], false],
  ["two presses with their releases", ["\x1b[99;5u", "\x1b[99;5:3u", 300, "\x1b[99;5u", "\x1b[99;5:3u"], true],
])("whether the agent is ended after %s", (_, keys, isEnded) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(vi.useRealTimers);
  const signals = [];
  const forceQuit = createForceQuit((signal) => signals.push(signal));
  for (const key of [...keys, 10_000]) {
    if (typeof key === "number") vi.advanceTimersByTime(key);
    else forceQuit.onInput(Buffer.from(key));
  }
  expect(signals).toEqual(isEnded ? ["SIGTERM", "SIGKILL"] : []);
});
