// An eager step runs as soon as Gradle reads its script, before guard.gradle sees any task. It is an easy slip to leave
// out the `doLast` around a copy. This reading counts only where neither a sandbox nor the JVM can stop such a step.
import { join } from "node:path";
import { readText } from "../../../core/text.ts";
import { GROOVY_STRING, stripComments } from "./groovy.ts";

/** A block that runs later, if at all: a task's action, a lazily configured task, a function or a closure. */
const RUNS_LATER = /\b(?:doLast|doFirst|register)\b|<<\s*$|=\s*$|\b(?:def|void|fun)\s+\w+\s*\(/;
/** A copy that stays in the project: `into "$buildDir/lib"` or `into 'dist'`, but not `into '../server'` or `into 'cus'`. */
const INTO_BUILD =
  /\binto\b.{0,40}(?:buildDir|['"]build\b|projectDir|rootDir)(?!.*\.\.)|\binto[\s(]*['"](?![^'"]*(?:\.\.|[$:]|\bcus\b))\w/;
/** A command that only asks version control something, as Kingdee's template does with `"git rev-parse HEAD"`. */
const ONLY_ASKS = /['"](?:cmd \/c )?(?:git|svn|svnversion)\b/;
/** The blocks that may deploy. `head` is the text before the brace, and a block that matches `harmless` is safe. */
const RISKY_BLOCKS = [
  { head: /(?:^|[\s.;{])(?:copy|sync)\s*$/, harmless: INTO_BUILD },
  { head: /(?:^|[\s.;{])(?:java)?exec\s*$/, harmless: ONLY_ASKS },
];
/** Groovy's `"a b".execute()`, `ProcessBuilder` and Ant's tasks. */
const RISKY_CALL = /\.execute\(|\bProcessBuilder\(|\bant\.(?:exec|java|copy|move|scp)\b/;
const TOKEN = new RegExp(`[{}]|(${RISKY_CALL.source})|${GROOVY_STRING.source}`, "g");
/** How many characters on each side of a token are looked at. */
const NEARBY = 200;

/** The first eager step in these files that may deploy, as `path:line`. */
export async function findEagerStep(dir: string, files: string[]): Promise<string | undefined> {
  for (const path of files.filter((path) => /\.gradle(?:\.kts)?$/.test(path))) {
    const line = findEagerLine((await readText(join(dir, path))).text);
    if (line) return `${path}:${line}`;
  }
  return undefined;
}

export function findEagerLine(script: string): number | undefined {
  const text = stripComments(script);
  const getLineNumber = (index: number) => text.slice(0, index).split("\n").length;
  const openBlocks: { start: number; runsLater: boolean; harmless?: RegExp }[] = [];

  for (const { 0: token, 1: riskyCall, index } of text.matchAll(TOKEN)) {
    const isDeferred = Boolean(openBlocks.at(-1)?.runsLater);

    if (riskyCall && !isDeferred) {
      if (!isHarmlessCall(text, index)) return getLineNumber(index);
    } else if (token === "{") {
      const head = readTextBefore(text, index).replace(/^.*[\n{}]/s, "");
      const runsLater = isDeferred || RUNS_LATER.test(head);
      const risky = runsLater ? undefined : RISKY_BLOCKS.find((block) => block.head.test(head));
      openBlocks.push({ start: index, runsLater, harmless: risky?.harmless });
    } else if (token === "}") {
      const block = openBlocks.pop();
      if (block?.harmless && !block.harmless.test(text.slice(block.start, index))) return getLineNumber(block.start);
    }
  }
  return undefined;
}

const readTextBefore = (text: string, index: number) => text.slice(Math.max(0, index - NEARBY), index).trimEnd();

function isHarmlessCall(text: string, index: number): boolean {
  const lineStart = readTextBefore(text, index).split("\n").at(-1);
  const lineEnd = text.slice(index, index + NEARBY).split("\n")[0];
  const line = `${lineStart}${lineEnd}`;

  // Ant says `todir:` or `tofile:` where Gradle says `into`.
  return ONLY_ASKS.test(line) || INTO_BUILD.test(line.replace(/\bto(?:dir|file)\b:?/, "into"));
}
