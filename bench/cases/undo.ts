// A command that deletes files, with the snapshots round it and the /undo after it, at a usual size and at ten times that.
import { resolve } from "node:path";
import { scriptedModel, use } from "../../test/support/model.ts";
import { tenTimes, throughEach } from "../interfaces.ts";
import { atMost, figure, timed, workplace } from "../measure.ts";

const UNDO_PROGRAM = `const runtime = new (require(process.argv[1]).Runtime)(".", {}, { allow: ["sandbox"] });
runtime.run("go").then(() => runtime.run("/undo")).then(({ data }) => console.log(data.restored.length))
  .finally(() => runtime.close());`;

export default async function () {
  const [usual, large] = [await timeAt(1), await timeAt(10)];
  const detail = `${figure(large.undo.ms)} ms, from ${figure(usual.undo.ms)}`;
  return [
    ...tenTimes("A command among 1,000 files and 300 ignored ones", usual.command, large.command),
    atMost(
      "Deleting 400 in the sandbox, and /undo: ten times the size",
      large.undo.ms / usual.undo.ms,
      10,
      "×",
      detail,
    ),
  ];
}

async function timeAt(scale) {
  const place = workplace({ ".gitignore": "local/\n" });
  const writeFiles = (folder, count) => {
    for (let n = 0; n < count; n++) place.write(`${folder}/p${n % 50}/F${n}.java`, `// ${folder} ${n}\n`.repeat(50));
  };
  writeFiles("src", scale * 900);
  writeFiles("old", scale * 100);
  writeFiles("local", scale * 300);

  const call = { name: "bash", args: { command: "echo $RANDOM > out.txt; echo written" }, shows: "written" };
  const command = await throughEach(place, call, { rounds: 1 });

  const model = await scriptedModel();
  model.reply(use("bash", { command: "rm -r old local" }));
  const env = { ...place.env, KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url };
  const undo = await timed(["-e", UNDO_PROGRAM, resolve("dist/lib/index.js")], { ...place, env }).finally(model.close);
  if (Number(undo.stdout) !== scale * 400) throw new Error(`/undo restored ${undo.stdout}`);
  return { command, undo };
}
