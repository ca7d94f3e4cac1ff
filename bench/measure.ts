import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { readPackageManifest } from "../src/core/package.ts";

const PEERS = resolve("node_modules/.cache/kcode-bench");
export const NODE = join(PEERS, "node_modules/node/bin/node");
export const PI = join(PEERS, "node_modules/.bin/pi");
/** The launcher that npm puts on the PATH. It starts the native program. */
export const CODEX = join(PEERS, "node_modules/.bin/codex");
export const KCODE = resolve("dist/lib/kcode.js");

/** Node 24, Pi and Codex are installed for the benchmark alone. */
export function installPeers() {
  if ([NODE, PI, CODEX].every(existsSync)) return;
  rmSync(PEERS, { recursive: true, force: true });
  mkdirSync(PEERS, { recursive: true });
  writeFileSync(join(PEERS, "package.json"), "{}");
  const pi = `@earendil-works/pi-coding-agent@${readPackageManifest().devDependencies["@earendil-works/pi-ai"]}`;
  const packages = `node@24 ${pi} @openai/codex@0.177.4`;
  execSync(`npm install --no-audit --no-fund --loglevel=error ${packages}`, { cwd: PEERS, stdio: ["ignore", 2, 2] });
}

/** A scratch project and home, removed when the benchmark ends, with a clean environment. */
export function workplace(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kcode-bench-")));
  process.setMaxListeners(0).on("exit", () => rmSync(root, { recursive: true, force: true }));
  const [cwd, home] = [join(root, "project"), join(root, "home")];
  const write = (path, content) => {
    mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
    writeFileSync(resolve(cwd, path), content);
  };
  for (const folder of [cwd, home]) mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) write(path, content);
  const env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: home, KCODE_HOME: home, LANG: "C.UTF-8" };
  return { root, cwd, home, env, write };
}

/** Runs a script on Node 24 to its end, and gives its time and peak memory. Any other exit status is an error. */
export async function timed(args, { cwd, env }, expected = [0]) {
  const began = performance.now();
  const child = spawn(NODE, ["-r", resolve("bench/peak.cjs"), ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [[code], stdout, stderr, kilobytes] = await Promise.all([
    once(child, "close"),
    ...child.stdio.slice(1).map(text),
  ]);
  if (!expected.includes(code))
    throw new Error(`${args.join(" ")} exited with ${code}:\n${stdout.slice(-2000)}${stderr}`);
  return { ms: performance.now() - began, mb: Number(kilobytes) / 1024, stdout };
}

/** Runs the contenders in turn, after one round to warm up, and gives the median of each one's numbers. */
export async function interleaved(contenders, rounds = 9) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      const sample = await contender();
      if (round > 0) samples[name].push(sample);
    }
  }
  const medians = (all) =>
    Object.fromEntries(
      Object.keys(all[0])
        .filter((key) => typeof all[0][key] === "number")
        .map((key) => [key, all.map((sample) => sample[key]).sort((a, b) => a - b)[all.length >> 1]]),
    );
  return Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, medians(all)]));
}

export const figure = (value, unit = "") => `${Number(value.toPrecision(3))}${unit}`;

/** Rows of the report. `detail` gives the figures behind a ratio. */
export const atMost = (what, value, limit, unit, detail = "") =>
  row(what, value, `≤ ${limit}`, value <= limit, unit, detail);
export const atLeast = (what, value, limit, unit, detail = "") =>
  row(what, value, `≥ ${limit}`, value >= limit, unit, detail);

const row = (what, value, target, met, unit, detail) =>
  `| ${what} | ${figure(value, unit)}${detail && ` (${detail})`} | ${target}${unit} | ${met ? "met" : "**missed**"} |`;
