// What a hook adds to another agent's tool call, beyond Node's own start.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { jsonLines, SHAPES, session } from "../../test/supervisor/agents/transcripts.ts";
import { scriptedModel } from "../../test/support/model.ts";
import { atMost, figure, interleaved, KCODE, NODE, workplace } from "../measure.ts";
import { withLessons } from "../prose.ts";

/** As many steps as a hook remembers. */
const HISTORY = 120;
const TARGET_MS = 25;
/** A model takes at least this long to make its first call, and the hook server starts meanwhile. */
const THINKING_MS = 500;
const OUTPUT = Array.from({ length: 60 }, (_, n) => `[INFO] Compiling src/main/java/erp/Order${n}.java`).join("\n");

/** Makes every call and every error a new one, so that none is a loop. */
let serial = 0;

export default async function () {
  const [bare, usual, large] = [workplace(), await withLessons(1000), await withLessons(10_000)];
  const sideModel = await scriptedModel();
  const sideEnv = { ...usual.env, KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: sideModel.url };

  const agent = playAgent(bare);
  for (let step = 0; step < HISTORY; step++) await agent.works();
  // A prompt's hook runs in its own process, so the database is whole once that has ended.
  await agent.prompt();
  for (const { home } of [usual, large]) copyFileSync(join(bare.home, "hooks.db"), join(home, "hooks.db"));

  return [
    ...(await timeHooks("no lessons", bare)),
    ...(await timeHooks("1,000 lessons", usual)),
    ...(await timeHooks("1,000 lessons and a side model", { ...usual, env: sideEnv, questions: sideModel.requests })),
    ...(await timeHooks("10,000 lessons", large)),
    await timeCodexHook(usual),
    await timeFirstHook(usual),
  ];
}

async function timeHooks(setting, place) {
  const agent = playAgent(place);
  await agent.prompt();

  const { node, ...hooks } = await interleaved({
    node: agent.startNode,
    "before a call": agent.isAboutToCall,
    "after a call that works": agent.withoutQuestion(agent.works),
    "after a repeated call": agent.withoutQuestion(agent.repeats),
    "after a call that fails": agent.withoutQuestion(agent.fails),
  });
  return Object.entries(hooks).map(([when, hook]) => compareWithNode(`A hook ${when}, with ${setting}`, hook, node));
}

/** Only Codex's transcript tells how a command exited, so its hook reads that too. */
async function timeCodexHook(place) {
  const agent = playAgent(place);
  const transcript = session("codex", { home: place.home, dir: place.cwd });
  for (let step = 0; step < 2000; step++) transcript.works(`cat ${step}`, OUTPUT);

  function fails() {
    const [command, error, id] = [
      `mvn test -Dtest=T${serial++}`,
      `${OUTPUT}\nerror: no name${serial}`,
      `call${serial}`,
    ];
    appendFileSync(transcript.path, jsonLines(SHAPES.codex.run(command, error, true, id)));
    const call = { tool_input: { command }, tool_response: error, tool_use_id: id, transcript_path: transcript.path };
    return agent.fire("PostToolUse", call, "codex");
  }
  const times = await interleaved({ fails, node: agent.startNode });
  return compareWithNode("Codex's hook after a call that fails, with 1,000 lessons", times.fails, times.node);
}

/** Another `NODE_` variable gets another hook server, so each round meets one that has answered nothing yet. */
async function timeFirstHook(place) {
  let round = 0;
  async function first() {
    const agent = playAgent({ ...place, env: { ...place.env, NODE_ROUND: String(round++) } });
    await agent.prompt();
    await sleep(THINKING_MS);
    return agent.fails();
  }
  const times = await interleaved({ first, node: playAgent(place).startNode }, 5);
  return compareWithNode(
    "A session's first hook, after a call that fails, with 1,000 lessons",
    times.first,
    times.node,
  );
}

const compareWithNode = (what, hook, node) =>
  atMost(`${what}, beyond Node's own start`, hook.ms - node.ms, TARGET_MS, " ms", `Node: ${figure(node.ms, " ms")}`);

/** `questions` are the requests that the side model has had. */
function playAgent({ cwd, env, questions = [] }) {
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  execFileSync("git", ["config", "remote.origin.url", "git@git.example.com:team/erp.git"], { cwd, env });

  async function start(args, input) {
    const began = performance.now();
    const child = spawn(NODE, args, { cwd, env });
    child.stdin.end(input);
    const [[status], stderr] = await Promise.all([once(child, "close"), text(child.stderr), text(child.stdout)]);
    if (status !== 0 || stderr) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    return { ms: performance.now() - began };
  }

  function fire(hook_event_name, fields = {}, agent = "kimi") {
    const call = { tool_name: "Bash", tool_input: { command: `mvn test -Dtest=T${serial++}` } };
    const payload = { hook_event_name, session_id: "one", cwd, ...call, ...fields };
    return start([KCODE, "hooks", "run", agent], JSON.stringify(payload));
  }

  /** The time spent waiting for the side model's opinion of a loop is not the hook's own, so such a call is made anew. */
  const withoutQuestion = (hook) => async () => {
    for (let attempt = 0; attempt < 10; attempt++) {
      const asked = questions.length;
      const time = await hook();
      if (questions.length === asked) return time;
    }
    throw new Error("The side model is asked at every call.");
  };

  return {
    fire,
    withoutQuestion,
    startNode: () => start(["-e", "0"]),
    prompt: () => fire("UserPromptSubmit", { prompt: "Mend the build" }),
    isAboutToCall: () => fire("PreToolUse"),
    works: () => fire("PostToolUse", { tool_output: OUTPUT }),
    async repeats() {
      // A second time is a repeat, and not yet a loop.
      const same = { tool_input: { command: `cat notes${serial}.txt` }, tool_output: OUTPUT };
      await fire("PostToolUse", same);
      return fire("PostToolUse", same);
    },
    fails: () => fire("PostToolUseFailure", { error: `${OUTPUT}\nerror: cannot find symbol name${serial}` }),
  };
}
