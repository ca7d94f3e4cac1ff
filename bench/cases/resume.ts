// Coming back to kept conversations, at a usual size and at ten times that, through each interface that can.
import { copyFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { scriptedModel, use } from "../../test/support/model.ts";
import { openEditor } from "../editor.ts";
import { tenTimes } from "../interfaces.ts";
import { interleaved, KCODE, timed, workplace } from "../measure.ts";
import { openPty } from "../pty.ts";

const LIBRARY = `const runtime = new (require(process.argv[1]).Runtime)(".", {}, { details: true });
runtime.run(process.argv[2]).then(({ status }) => runtime.close().then(() => process.exit(status === "ok" ? 0 : 1)));`;

export default async function () {
  const model = await scriptedModel({ record: false });
  const resuming = [await timeResuming(model, 100), await timeResuming(model, 1000)];
  const listing = [await timeListing(model, 50), await timeListing(model, 500)];
  model.close();
  return [...tenTimes("Resuming 1,000 steps", ...resuming), ...tenTimes("Listing 500 conversations", ...listing)];
}

/** A project with one kept conversation. */
async function keepConversation(model, steps) {
  const files = Array.from({ length: steps }, (_, n) => [
    `src/f${n}.js`,
    `export const value${n} = ${n};\n`.repeat(40),
  ]);
  const place = workplace(Object.fromEntries(files));
  const settings = { history: { keep: true }, limits: { maxModelCalls: 10_000, contextWindow: 10_000_000 } };
  place.write(join(place.home, "kcode.jsonc"), JSON.stringify(settings));
  Object.assign(place.env, { KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url });

  // Ten reads a reply keep the preparation short.
  const reads = files.flatMap(([path]) => use("read", { path }).calls);
  for (let start = 0; start < steps; start += 10) model.reply({ calls: reads.slice(start, start + 10) });
  await timed([KCODE, "run", "go"], place);

  const projects = join(place.home, "projects");
  const folder = join(projects, readdirSync(projects)[0], "conversations");
  return { place, folder, id: readdirSync(folder)[0].replace(".jsonl", "") };
}

async function timeResuming(model, steps) {
  const { place, id } = await keepConversation(model, steps);
  const request = ["session/load", { sessionId: id, cwd: place.cwd, mcpServers: [] }];
  return timeEachWay(place, `/resume ${id}`, "Resumed the conversation", request);
}

async function timeListing(model, count) {
  const { place, folder, id } = await keepConversation(model, 20);
  for (let n = 1; n < count; n++) {
    copyFileSync(join(folder, `${id}.jsonl`), join(folder, `${String(n).padStart(12, "0")}.jsonl`));
  }
  // The oldest is listed last.
  return timeEachWay(place, "/sessions", id, ["session/list", { cwd: place.cwd }]);
}

function timeEachWay(place, line, shows, request) {
  const contenders = {
    run: () => timed([KCODE, "run", line], place),
    library: () => timed(["-e", LIBRARY, resolve("dist/lib/index.js"), line], place),
    async terminal() {
      const began = performance.now();
      const terminal = openPty([KCODE], place);
      await terminal.shows("scripted");
      await terminal.shows(shows, `\x1b[200~${line} \x1b[201~\r`);
      const ms = performance.now() - began;
      await terminal.end();
      return { ms };
    },
    async editor() {
      const began = performance.now();
      const editor = openEditor(place);
      await editor.request("initialize", { protocolVersion: 1 });
      await editor.request(...request);
      const ms = performance.now() - began;
      await editor.close();
      return { ms };
    },
  };
  return interleaved(contenders, 1);
}
