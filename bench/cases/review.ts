// What a reviewer opens: a delivery in the panel, and `/review` in a Subversion checkout.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openProject } from "../../src/core/project.ts";
import { runsFolder } from "../../src/workflow/run/paths.ts";
import { scriptedModel, use } from "../../test/support/model.ts";
import { atMost, figure, interleaved, KCODE, NODE, timed, workplace } from "../measure.ts";

const FILES = 20;
const DELIVERIES = 30;

export default async function () {
  const panels = [await servePanel(1), await servePanel(10)];
  try {
    const shown = await interleaved({ usual: panels[0].show, large: panels[1].show }, 5);
    const listed = await interleaved({ usual: panels[0].list, large: panels[1].list }, 5);
    const reviewed = await interleaved({ usual: prepareCheckout(1), large: prepareCheckout(10) }, 3);
    return [
      compare(`Panel, a delivery of ${10 * FILES} files, against ${FILES}`, shown),
      compare(`Panel, ${10 * DELIVERIES} deliveries listed, against ${DELIVERIES}`, listed),
      compare(`\`/review\` of ${10 * FILES} files in Subversion, against ${FILES}`, reviewed),
    ];
  } finally {
    for (const { server } of panels) server.kill();
  }
}

const compare = (what, { usual, large }) =>
  atMost(what, large.ms / usual.ms, 10, "×", `${figure(large.ms)} ms, from ${figure(usual.ms)}`);

const listPaths = (scale) => Array.from({ length: FILES * scale }, (_, n) => `src/Class${n}.java`);

const createSources = (scale) => Object.fromEntries(listPaths(scale).map((path) => [path, "int old;\n".repeat(40)]));

async function servePanel(scale) {
  const place = workplace({ ...createSources(scale), "check.sh": "grep -q mended src/Class0.java\n" });
  await deliver(place, listPaths(scale));

  // The list reads only each delivery's summary, so copies of one will do.
  const runs = runsFolder(await openProject(place.cwd, place.env));
  const { name: id } = readdirSync(runs, { withFileTypes: true }).find((entry) => entry.isDirectory());
  for (let n = 1; n < DELIVERIES * scale; n++) cpSync(join(runs, id), join(runs, `${id}-${n}`), { recursive: true });

  const server = spawn(NODE, [KCODE, "panel", "--port", "0", "--no-browser"], place);
  const [url] = /http\S+/.exec((await once(server.stdout, "data"))[0]);
  const timeRequest = (path, field, length) => async () => {
    const began = performance.now();
    const answer = await (await fetch(`${url}api/${path}`)).json();
    if (answer[field]?.length !== length) throw new Error(`${path} gave ${JSON.stringify(answer).slice(0, 300)}`);
    return { ms: performance.now() - began };
  };
  return {
    server,
    show: timeRequest(`runs/${id}`, "files", FILES * scale),
    list: timeRequest("runs?limit=1000", "runs", DELIVERIES * scale),
  };
}

async function deliver(place, paths) {
  const model = await scriptedModel();
  const env = { ...place.env, KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url, KCODE_PROOF_SECONDS: "0" };
  const files = paths.map((path) => ({ path, why: "it is old" }));
  model.reply(
    use("kd_plan", { summary: "Mend every class.", files, verify: "sh check.sh" }),
    use("bash", { command: "sed -i.bak s/old/mended/ src/*.java && rm src/*.bak" }),
  );
  try {
    for (const line of ["/kd quick mend every class", "/kd done"]) {
      await timed([KCODE, "run", "--allow", "plan,shell", line], { ...place, env });
    }
  } finally {
    model.close();
  }
}

function prepareCheckout(scale) {
  const place = workplace(createSources(scale));
  const repository = join(place.root, "repository");
  execFileSync("svnadmin", ["create", repository], place);
  const svn = (...args) => execFileSync("svn", ["--quiet", ...args], place);
  svn("checkout", pathToFileURL(repository).href, ".");
  svn("add", "src");
  svn("commit", "--message", "Start");
  for (const path of listPaths(scale)) {
    place.write(path, "int mended;\n");
    place.write(`new/${path}`, "int added;\n");
  }
  return () => timed([KCODE, "run", "/preview review"], place);
}
