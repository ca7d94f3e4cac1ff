// The same scripted work in kcode and in its peers. Each is installed by npm, and started by its own command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { scriptedModel } from "../../test/support/model.ts";
import { FILES, READS, STEPS } from "../many-steps.ts";
import { atLeast, atMost, CODEX, figure, interleaved, NODE, timed } from "../measure.ts";
import { setUpCodex, sideBySide } from "../peer.ts";

export default async function () {
  const model = await scriptedModel({ record: false });
  const { place, kcode, pi } = sideBySide(model.url, FILES);
  const codex = setUpCodex(model.url, place);

  const following = (steps, start) => async () => {
    model.reply(...steps, "FINISHED");
    const result = await start();
    if (!result.stdout.includes("FINISHED")) throw new Error(`${start.name} did not finish the script`);
    return result;
  };
  const runKcode = () => timeProgram(NODE, [...kcode, "run", "hello"], place);
  const runPi = () => timeProgram(NODE, [...pi, "-p", "hello"], place);
  const runCodex = () => timeProgram(NODE, [CODEX, ...codex.args, "hello"], codex.place);
  const runNativeCodex = () => timeProgram(codex.nativeProgram, [...codex.args, "hello"], codex.place);
  // These load a file that reports the peak memory. Codex cannot be given one, so a turn's speed is taken without it.
  const measureKcode = () => timed([...kcode, "run", "hello"], place);
  const measurePi = () => timed([...pi, "-p", "hello"], place);

  const turn = await interleaved(
    {
      kcode: following([], runKcode),
      pi: following([], runPi),
      codex: following([], runCodex),
      nativeCodex: following([], runNativeCodex),
    },
    21,
  );
  const turnMemory = await interleaved({ kcode: following([], measureKcode), pi: following([], measurePi) }, 3);
  // Codex has no tool that reads a file. It would start a shell for each, which is other work.
  const steps = await interleaved({ kcode: following(READS, measureKcode), pi: following(READS, measurePi) }, 7);

  return [
    compareSpeed("One turn", turn.kcode, "Codex", turn.codex, 2),
    compareSpeed("One turn", turn.kcode, "Codex without npm's launcher", turn.nativeCodex, 2),
    compareSpeed("One turn", turn.kcode, "Pi", turn.pi, 3.5),
    compareMemory("One turn", turnMemory, 60),
    compareSpeed(`${STEPS} tool steps`, steps.kcode, "Pi", steps.pi, 1.9),
    compareMemory(`${STEPS} tool steps`, steps, 50),
  ];
}

async function timeProgram(program, args, { cwd, env }) {
  const began = performance.now();
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const [[code], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  if (code !== 0) throw new Error(`${program} exited with ${code}:\n${stderr}`);
  return { ms: performance.now() - began, stdout };
}

function compareSpeed(what, kcode, peerName, peer, target) {
  const detail = `${figure(kcode.ms)} ms against ${figure(peer.ms)} ms`;
  return atLeast(`${what}: speed against ${peerName}`, peer.ms / kcode.ms, target, "×", detail);
}

function compareMemory(what, { kcode, pi }, target) {
  const detail = `${figure(kcode.mb)} MB against ${figure(pi.mb)} MB`;
  return atMost(`${what}: memory against Pi`, (100 * kcode.mb) / pi.mb, target, "%", detail);
}
