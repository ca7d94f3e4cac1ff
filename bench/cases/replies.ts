// Long replies, long requests to a local server, and long kept conversations, at the usual size and at ten times that.
import { join } from "node:path";
import { scriptedModel, use } from "../../test/support/model.ts";
import { tenTimes, WAYS } from "../interfaces.ts";
import { interleaved, KCODE, timed, workplace } from "../measure.ts";
import { openPty } from "../pty.ts";

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const words = (count) => times(count, (n) => (n % 12 ? ` word${n}` : "\n\n订单"));

export default async function () {
  const compare = async (what, time) => tenTimes(what, await time(1), await time(10));
  return [
    ...(await compare("Untagged reasoning in 2,000 pieces", timeReasoning)),
    ...(await compare("An answer that is retried after 2,000 pieces", timeRetry)),
    ...(await compare("Reading 20 files with Ollama's window checked", timeOllama)),
    ...(await compare("Resuming 200 tool calls", timeResuming)),
  ];
}

function prepare(model, settings, files = {}) {
  const place = workplace(files);
  place.write(join(place.home, "kcode.jsonc"), JSON.stringify(settings));
  Object.assign(place.env, { KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url });
  return place;
}

/** One turn with these replies, the last of which ends in FINISHED, through each interface that takes a prompt. */
function timeTurn(model, place, replies) {
  const contender = (way) => async () => {
    model.reply(...replies);
    const { ms, stdout } = await WAYS[way](place, { line: "go", shows: "FINISHED" });
    if (!stdout.includes("FINISHED")) throw new Error(`${way} did not finish:\n${stdout.slice(-500)}`);
    return { ms };
  };
  const contenders = ["run", "terminal", "library"].map((way) => [way, contender(way)]);
  return interleaved(Object.fromEntries(contenders), 1).finally(model.close);
}

async function timeReasoning(size) {
  const model = await scriptedModel({ record: false });
  const asVllm = { text: [...words(2000 * size), "</think>", "FINISHED"], choiceFields: { token_ids: null } };
  return timeTurn(model, prepare(model, {}), [asVllm]);
}

/** The second attempt begins again, so all that it repeats has to be recognised. */
async function timeRetry(size) {
  const model = await scriptedModel({ record: false });
  const text = words(2000 * size);
  const replies = [{ text, end: "cut", headers: { "retry-after": "0" } }, { text: [...text, " FINISHED"] }];
  return timeTurn(model, prepare(model, { limits: { retries: 1 } }), replies);
}

const sources = (count) => times(count, (n) => [`src/f${n}.js`, `export const value${n} = ${n};\n`.repeat(40)]);

/** Five replies that read all the files between them. */
function readInFiveReplies(files) {
  const calls = files.flatMap(([path]) => use("read", { path }).calls);
  return times(5, (reply) => ({ calls: calls.filter((_, n) => n % 5 === reply) }));
}

async function timeOllama(size) {
  const pages = {
    "/v1/models": { data: [{ id: "scripted" }] },
    "/api/ps": { models: [{ name: "scripted", context_length: 1_000_000 }] },
  };
  const model = await scriptedModel({ record: false, pages });
  const files = sources(20 * size);
  return timeTurn(model, prepare(model, {}, Object.fromEntries(files)), [...readInFiveReplies(files), "FINISHED"]);
}

async function timeResuming(size) {
  const model = await scriptedModel({ record: false });
  const files = sources(200 * size);
  const settings = { history: { keep: true }, limits: { contextWindow: 10_000_000 } };
  const place = prepare(model, settings, Object.fromEntries(files));
  model.reply(...readInFiveReplies(files), "FINISHED");
  await timed([KCODE, "run", "go"], place);

  async function terminal() {
    const began = performance.now();
    const screen = openPty([KCODE, "--continue"], place);
    await screen.shows("FINISHED");
    const ms = performance.now() - began;
    await screen.end();
    return { ms };
  }
  const run = () => timed([KCODE, "run", "--continue", "/status"], place);
  return interleaved({ run, terminal }, 3).finally(model.close);
}
