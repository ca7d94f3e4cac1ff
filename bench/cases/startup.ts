// Each trick for speed of scripts/build.mjs must save a tenth of the time on an interface that users call.
import { execFileSync, spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { scriptedModel } from "../../test/support/model.ts";
import { timeEditor } from "../editor.ts";
import { FILES, READS, STEPS } from "../many-steps.ts";
import { atLeast, figure, interleaved, KCODE, NODE, timed, workplace } from "../measure.ts";
import { sideBySide } from "../peer.ts";
import { timeFirstFrame } from "../pty.ts";

const ROUNDS = 31;

const turn = { name: "a turn", time: (program, place) => timed([program, "run", "hello"], place) };
const editorTurn = {
  name: "an ACP turn",
  time: async (program, place) => ({ ms: (await timeEditor(place, program)).whole }),
};
const firstFrame = {
  name: "the first frame",
  time: async (program, place) => ({ ms: (await timeFirstFrame([program], place)).frame }),
};
const hook = { name: "a hook before a call", time: timeHook };
const manySteps = { name: `${STEPS} tool steps`, time: turn.time, files: FILES, script: READS, rounds: 7 };

const TRICKS = {
  commonjs: turn,
  "code-cache": turn,
  "grouped-files": turn,
  "lean-sdks": turn,
  "lean-acp": editorTurn,
  "lazy-tui": firstFrame,
  "hook-apart": hook,
  "convert-once": manySteps,
};

/** These builds lack kcode's code cache, so they are given the next best thing, which is Node's own. */
const USE_NODES_CACHE = ["commonjs", "code-cache"];

export default async function () {
  const model = await scriptedModel({ record: false });
  const rows = [];
  for (const [trick, { name, time, files, script = [], rounds = ROUNDS }] of Object.entries(TRICKS)) {
    const program = buildWithout(trick);
    const [place, otherPlace] = [sideBySide(model.url, files).place, sideBySide(model.url, files).place];
    if (USE_NODES_CACHE.includes(trick)) otherPlace.env.NODE_COMPILE_CACHE = join(otherPlace.root, "compiled");

    const timeScript = (timedProgram, timedPlace) => () => {
      model.reply(...script);
      return time(timedProgram, timedPlace);
    };
    const contenders = { usual: timeScript(KCODE, place), without: timeScript(program, otherPlace) };
    const { usual, without } = await interleaved(contenders, rounds);
    const detail = `${figure(usual.ms)} ms, without it ${figure(without.ms)} ms`;
    rows.push(atLeast(`What \`${trick}\` saves of ${name}`, 100 * (1 - usual.ms / without.ms), 10, "%", detail));
  }
  return rows;
}

/** Builds the checkout into a scratch folder, and gives the program's path. */
function buildWithout(trick) {
  const { cwd } = workplace();
  for (const name of ["src", "assets", "node_modules", "package.json", "tsconfig.json"]) {
    symlinkSync(resolve(name), join(cwd, name));
  }
  execFileSync(process.execPath, [resolve("scripts/build.mjs"), "--without", trick], { cwd, stdio: "pipe" });
  return join(cwd, "dist/lib/kcode.js");
}

function timeHook(program, { cwd, env }) {
  const call = { tool_name: "Bash", tool_input: { command: "mvn test" } };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "one", cwd, ...call });
  const began = performance.now();
  const { status, stderr } = spawnSync(NODE, [program, "hooks", "run", "kimi"], { cwd, env, input });
  if (status !== 0 || stderr.length > 0) throw new Error(`The hook failed: ${stderr}`);
  return { ms: performance.now() - began };
}
