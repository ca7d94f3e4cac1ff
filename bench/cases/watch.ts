import { appendFileSync, chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import { jsonLines, SHAPES, session } from "../../test/supervisor/agents/transcripts.ts";
import { atMost, figure, interleaved, KCODE, NODE, workplace } from "../measure.ts";

const MEGABYTE = 1024 * 1024;

export default async function () {
  const place = workplace({ "../bin/pi": "#!/bin/sh\nstty raw -echo; printf 'ready\\r\\n'; exec cat" });
  const agent = join(place.root, "bin/pi");
  chmodSync(agent, 0o755);
  const made = session("pi", { home: place.home, dir: place.cwd });
  const megabyte = jsonLines(
    Array.from({ length: 250 }, (_, n) => SHAPES.pi.run(`cat ${n}`, "x".repeat(4000), false)).flat(),
  );
  while (statSync(made.path).size < 200 * MEGABYTE) appendFileSync(made.path, megabyte);

  const [direct, watched] = [await open(agent, [], place), await open(NODE, [KCODE, "watch", "--", agent], place)];
  const keys = await interleaved({ direct: direct.key, watched: watched.key }, 499);
  const resumed = await bytesRead(watched, () => made.user("go on").fails("Error: first", 3));
  const later = await bytesRead(watched, () => made.user("go on").fails("Error: second", 3));
  for (const { child } of [direct, watched]) child.kill();

  const keyDetail = `${figure(watched.p99() - direct.p99(), " ms")} at the 99th percentile`;
  return [
    atMost("`watch`: time added to a keystroke's echo", keys.watched.ms - keys.direct.ms, 5, " ms", keyDetail),
    atMost("`watch`: read on resuming a 200 MB transcript", resumed / MEGABYTE, 2, " MB"),
    atMost("`watch`: read for its next turn", later / 1024, 64, " KB"),
  ];
}

async function open(file, args, { cwd, env }) {
  const child = spawn(file, args, { cwd, env });
  let shown = "";
  let notify = () => {};
  child.onData((data) => {
    shown += data;
    notify();
  });
  async function sees(text) {
    while (!shown.includes(text))
      await new Promise((done) => {
        notify = done;
      });
    shown = "";
  }
  await sees("ready");
  const times = [];
  async function key() {
    await sleep(2);
    const began = performance.now();
    child.write("k");
    await sees("k");
    times.push(performance.now() - began);
    return { ms: times.at(-1) };
  }
  return { child, sees, key, p99: () => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)] };
}

/** All that the process reads from any file, by Linux's count, until it reports the loop that `grow` writes. */
async function bytesRead({ child, sees }, grow) {
  const total = () => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${child.pid}/io`, "utf8"))[1]);
  child.write("go on\r\n");
  await sees("go on");
  const before = total();
  grow();
  await sees("A loop");
  return total() - before;
}
