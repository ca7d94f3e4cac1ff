import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { scratch } from "./folder.ts";
import { scriptedModel } from "./model.ts";

/** The checkout's build, or an installed package's program. */
export const PROGRAM = resolve(process.env.KCODE_PROGRAM ?? "dist/lib/kcode.js");
export const API_KEY = "test-key-7f3a9c1e5b2d8046";

/** Waits until `probe` gives something true, and returns that. */
export const eventually = (probe) => vi.waitUntil(probe, { timeout: 60_000, interval: 10 });

/** A scratch project with a scripted model, and the ways a user calls the built program in it. */
export async function sandbox(files = {}, options = {}) {
  const folder = scratch(files, options);
  const model = await scriptedModel();
  onTestFinished(model.close);
  Object.assign(folder.env, { KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url, KCODE_API_KEY: API_KEY });
  const start = (...args) => launch(args, folder);

  /** Any call, with no input, to its end. */
  function kcode(...args) {
    const program = start(...args);
    program.child.stdin.end();
    return program.finished();
  }

  /** `kcode run --json`. */
  async function run(...args) {
    const program = await kcode("run", "--json", ...args);
    expect(program.events("ended"), program.stdout + program.stderr).toHaveLength(1);
    return Object.assign(program, { ended: program.events("ended")[0], data: program.events("command").at(-1)?.data });
  }

  /** `kcode --plain --json` on a pipe. `type` gives the input's number; `send` waits for its end. */
  function converse(...flags) {
    const program = start("--plain", "--json", ...flags);
    let typed = 0;
    const type = (line) => {
      program.child.stdin.write(`${line}\n`);
      return ++typed;
    };
    const end = (input) => eventually(() => program.events("ended").find((event) => event.input === input));
    const send = (line) => end(type(line));
    const data = (line) => send(line).then(() => program.events("command").at(-1).data);
    return Object.assign(program, { type, end, send, data });
  }

  /** A call that prints one JSON value. */
  async function json(...args) {
    const { code, stdout, stderr } = await kcode(...args, "--json");
    expect(stdout, stderr).not.toBe("");
    return { code, ...JSON.parse(stdout) };
  }

  const tool = (name, args = {}) => json("tool", name, ...Object.entries(args).map((pair) => pair.join("=")));
  return { ...folder, model, start, kcode, run, converse, json, tool };
}

function launch(args, { dir, env }) {
  const child = spawn(process.execPath, [PROGRAM, ...args], { cwd: dir, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  const program = {
    child,
    stdout: "",
    stderr: "",
    code: undefined,
    events: (type = undefined) =>
      (program.stdout.match(/.*\n/g) ?? []).map((line) => JSON.parse(line)).filter((e) => !type || e.type === type),
    answer: () => program.events("text").reduce((all, { text }) => all + text, ""),
    /** How each tool call ended: the reason for a denial, else the state. */
    outcomes: () =>
      program
        .events("tool")
        .filter(({ state }) => state !== "started")
        .map(({ state, reason }) => (state === "denied" ? reason : state)),
    async finished() {
      [program.code] = await closed;
      return program;
    },
  };
  // The program may exit before it has read its input.
  child.stdin.on("error", (error) => expect(error.code).toBe("EPIPE"));
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      program[name] += text;
    });
  }
  return program;
}
