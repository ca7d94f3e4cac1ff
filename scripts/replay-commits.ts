// Replays a repository's real commits through `kcode prove`, and compares each verdict with what plain checkouts show.
//
//   npx tsx scripts/replay-commits.ts CLONE COUNT CHECK >> results.jsonl
//   npx tsx scripts/replay-commits.ts results.jsonl
//
// CLONE is reset for each commit, so use a throwaway one with its dependencies installed. In CHECK, {tests} stands for
// the names of the commit's test files that existed before it, without their endings and with commas between.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, join, parse, resolve } from "node:path";
import { groupBy } from "../src/core/groups.ts";
import { classifyPath, isTestSource } from "../src/proof/kinds.ts";
import type { Proof } from "../src/proof/proof.ts";

const [clone = "", count, checkTemplate] = process.argv.slice(2);
const program = resolve(process.env.KCODE_PROGRAM ?? "dist/lib/kcode.js");
const git = (...args: string[]) => execFileSync("git", args, { cwd: clone, encoding: "utf8" }).trim();

if (checkTemplate) replayCommits(Number(count), checkTemplate);
else printTotals(readResults(clone));

function readResults(path: string) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

function replayCommits(wanted: number, template: string) {
  const head = git("rev-parse", "HEAD");
  let done = 0;
  for (const commit of git("rev-list", "--no-merges", "--min-parents=1", "--max-count=600", head).split("\n")) {
    const result = replayCommit(commit, template);
    if (!result) continue;
    console.log(JSON.stringify(result));
    if (!result.skipped) done++;
    if (done === wanted) break;
  }
  git("checkout", "-qf", head);
}

function replayCommit(commit: string, template: string) {
  const rows = git("diff", "--name-status", "--no-renames", `${commit}~`, commit).split("\n");
  const files = rows.map((row) => ({ isNew: row[0] === "A", path: row.slice(2) }));
  const [code, tests] = ["code", "test"].map((kind) => files.filter(({ path }) => classifyPath(path) === kind));
  if (!code.length || !tests.length) return undefined;
  const names = tests.filter(({ path, isNew }) => isTestSource(path) && !isNew).map(({ path }) => parse(path).name);
  if (template.includes("{tests}") && !names.length) return undefined;
  const check = template.replace("{tests}", names.join(","));

  const checkOut = (without: typeof files) => {
    git("checkout", "-qf", commit);
    git("clean", "-qfd");
    for (const { path, isNew } of without) {
      if (isNew) rmSync(join(clone, path));
      else git("checkout", "-q", `${commit}~`, "--", path);
    }
    git("clean", "-qfdx", "--", ":(glob)**/__pycache__/**", "target", ":!.venv");
  };
  const passes = (without: typeof files) => {
    checkOut(without);
    return spawnSync("timeout", ["120", "bash", "-c", check], { cwd: clone, stdio: "ignore" }).status === 0;
  };

  const row = { project: basename(clone), commit: commit.slice(0, 10) };
  if (!passes([])) return { ...row, skipped: true };
  const failsWithoutCode = !passes(code);
  const oldTestsFail = !passes(tests);
  checkOut([]);
  const whole = prove(commit, check);
  checkOut(tests);
  return { ...row, failsWithoutCode, oldTestsFail, whole, withoutTests: prove(commit, check) };
}

/** The first noticed fault settles the verdict, so the rest of the default minute is spent only while there is none. */
function prove(commit: string, check: string) {
  const began = performance.now();
  let proof: Partial<Proof> & { error?: object } = {};
  for (const seconds of ["3", "57"]) {
    const env = { ...process.env, KCODE_PROOF_SECONDS: seconds };
    const args = [program, "prove", "--json", "--base", `${commit}~`, "--", check];
    proof = JSON.parse(spawnSync(process.execPath, args, { cwd: clone, env, encoding: "utf8" }).stdout);
    if (proof.reason !== "out_of_time") break;
  }
  const { verdict, reason, noticed, oldTests, changedTests, sandboxed, error } = proof;
  const seconds = Math.round((performance.now() - began) / 1000);
  return { verdict, reason, noticed, oldTests, changedTests, sandboxed, error, seconds };
}

function printTotals(rows) {
  const replayed = rows.filter(({ skipped }) => !skipped);
  const total = (some) => ({
    commits: some.length,
    "fail without their code": some.filter((row) => row.failsWithoutCode).length,
    "of those, proved": some.filter((row) => row.failsWithoutCode && row.whole.verdict === "proved").length,
    "others proved": some.filter((row) => !row.failsWithoutCode && row.whole.verdict === "proved").length,
    "proved without tests": some.filter((row) => row.withoutTests.verdict === "proved").length,
    "old tests fail": some.filter((row) => row.oldTestsFail).length,
    "of those, stopped": some.filter((row) => row.oldTestsFail && row.whole.changedTests?.length).length,
    "others stopped": some.filter((row) => !row.oldTestsFail && row.whole.changedTests?.length).length,
  });
  const projects = [...groupBy(replayed, ({ project }) => project)].map(([name, some]) => [name, total(some)]);
  console.table({ ...Object.fromEntries(projects), all: total(replayed) });
  console.log(`${rows.length - replayed.length} more commits were left out, since their check fails here.`);
}
