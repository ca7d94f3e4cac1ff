// One tool call through each way of calling kcode.
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { scriptedModel, use } from "../test/support/model.ts";
import { atMost, figure, interleaved, KCODE, NODE, timed } from "./measure.ts";
import { openPty } from "./pty.ts";

/**
 * Times `{ name, args, shows }` in a `workplace`, with the program's start, and gives the median `ms` of `tool`, `run`,
 * `mcp`, `terminal` and `library`, or of those in `only`. `shows` is text that the result must have.
 * A `kd_` tool is typed; `mcp` serves only those that read. Any other tool is called by a scripted model,
 * after the replies in `before`, such as a read that an edit needs. `prompt` is what the user types for it.
 */
export async function throughEach(place, call, { only = undefined, rounds = 3 } = {}) {
  const model = await scriptedModel();
  const env = { ...place.env, KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url };
  const typed = call.name.startsWith("kd_");
  const line = typed ? [call.name, ...pairsOf(call.args, (text) => `"${text}"`)].join(" ") : (call.prompt ?? "go");
  const contender = (way) => async () => {
    if (!typed) model.reply(...(call.before ?? []), use(call.name, call.args));
    const { stdout, ...sample } = await WAYS[way]({ ...place, env }, { ...call, line, typed });
    const result = typed ? stdout : model.shown(-1, "tool");
    model.requests.length = 0;
    if (!result.includes(call.shows)) throw new Error(`${way} did not show ${call.shows}:\n${result.slice(-2000)}`);
    return sample;
  };
  const ways = only ?? (typed ? Object.keys(WAYS) : ["run", "terminal", "library"]);
  return interleaved(Object.fromEntries(ways.map((way) => [way, contender(way)])), rounds).finally(model.close);
}

/** Two rows from two results of `throughEach`: the worst growth at ten times the size, and the worst interface there. */
export function tenTimes(what, usual, large, { growth = 10, spread = 2 } = {}) {
  const ways = Object.keys(large).sort((a, b) => large[a].ms - large[b].ms);
  const [fastest, slowest] = [ways[0], ways.at(-1)];
  const grown = (way) => large[way].ms / usual[way].ms;
  const [worst] = ways.toSorted((a, b) => grown(b) - grown(a));
  const ms = (times, way) => `${way} ${figure(times[way].ms)} ms`;
  return [
    atMost(
      `${what}: ten times the size`,
      grown(worst),
      growth,
      "×",
      `${ms(large, worst)}, from ${figure(usual[worst].ms)}`,
    ),
    atMost(
      `${what}: slowest interface against fastest`,
      large[slowest].ms / large[fastest].ms,
      spread,
      "×",
      `${ms(large, slowest)}, ${ms(large, fastest)}`,
    ),
  ];
}

const pairsOf = (args, quote = (text) => text) =>
  Object.entries(args).map(
    ([key, value]) => `${key}=${typeof value === "string" ? quote(value) : JSON.stringify(value)}`,
  );

const DONE_OR_FINDINGS = [0, 1];
const ALLOWED = ["write", "shell", "mcp", "web"];
const ALLOW = ["--allow", ALLOWED.join()];
const PROGRAM = `const runtime = new (require(process.argv[1]).Runtime)(".", {}, { allow: ${JSON.stringify(ALLOWED)} });
runtime.run(process.argv[2]).then(({ text }) => console.log(text)).finally(() => runtime.close());`;

export const WAYS = {
  tool: (place, { name, args }) => timed([KCODE, "tool", name, ...pairsOf(args)], place, DONE_OR_FINDINGS),
  run: (place, { line }) => timed([KCODE, "run", ...ALLOW, line], place, DONE_OR_FINDINGS),
  library: (place, { line }) => timed(["-e", PROGRAM, resolve("dist/lib/index.js"), line], place),

  /** `again` is the time of a second call. */
  async mcp({ cwd, env }, { name, args }) {
    const client = new Client({ name: "bench", version: "1" });
    const began = performance.now();
    await client.connect(new StdioClientTransport({ command: NODE, args: [KCODE, "mcp"], cwd, env }));
    try {
      const { content } = await client.callTool({ name, arguments: args });
      const ms = performance.now() - began;
      await client.callTool({ name, arguments: args });
      return { ms, again: performance.now() - began - ms, stdout: content[0].text };
    } finally {
      await client.close();
    }
  },

  /** Until `shows` is drawn, so it must not be in the typed line. For a model's call, until the turn ends. */
  async terminal(place, { line, typed, shows }) {
    const began = performance.now();
    const terminal = openPty([KCODE, ...ALLOW], place);
    try {
      await terminal.shows("scripted");
      await terminal.shows(typed ? shows : "tokens in", `\x1b[200~${line}\x1b[201~\r`);
      return { ms: performance.now() - began, stdout: shows };
    } finally {
      await terminal.end();
    }
  },
};
