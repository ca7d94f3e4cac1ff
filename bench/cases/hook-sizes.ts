// Another agent's hooks at ten times the usual size: the project that `--prove` checks, and a call's output.
import { execFileSync, spawnSync } from "node:child_process";
import { atMost, figure, interleaved, KCODE, NODE, timed, workplace } from "../measure.ts";

const CODE = "double() {\n  echo $(($1 * 2))\n}\n";
const TEST = '. ./calc.sh\n[ "$(double 3)" = 6 ]\n';

export default async function () {
  const [usual, large] = [await createProject(1000), await createProject(10_000)];
  const compare = async (what, hook, rounds) => {
    const times = await interleaved({ usual: () => hook(usual, 1), large: () => hook(large, 10) }, rounds);
    return atMost(what, times.large.ms / times.usual.ms, 10, "×", `${figure(times.large.ms)} ms`);
  };

  let serial = 0;
  const prompt = (place) => fire(place, "UserPromptSubmit", { prompt: "Mend double" });
  const fail = (place, size) => {
    const error = `${"[INFO] Compiling erp/Order.java\n".repeat(3200 * size)}error: no name${serial++}`;
    return fire(place, "PostToolUseFailure", { tool_name: "Bash", tool_input: { command: `make ${serial}` }, error });
  };
  function stopAfterChange(place) {
    prompt(place);
    place.write("calc.sh", `${CODE}# ${serial++}\n`);
    place.write("test/calc_test.sh", TEST);
    const result = fire(place, "Stop");
    if (!/"systemMessage":"kcode: Proved/.test(result.stdout)) throw new Error(`Not proved: ${result.stdout}`);
    return result;
  }

  return [
    await compare("A hook after a failed call: 1 MB of output against 100 KB", fail, 5),
    await compare("`hooks --prove` at a prompt: 10,000 files against 1,000", prompt, 3),
    await compare("`hooks --prove` at a stop after a change: 10,000 files against 1,000", stopAfterChange, 1),
  ];
}

async function createProject(fileCount) {
  const others = Array.from({ length: fileCount }, (_, n) => [`src/m${n % 100}/F${n}.java`, `class F${n} {}\n`]);
  const files = { "calc.sh": "double() {\n  echo 0\n}\n", "test/calc_test.sh": ". ./calc.sh\n" };
  const place = workplace({ ...files, ...Object.fromEntries(others) });

  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  for (const args of ["init --quiet", "add --all", "commit --quiet --message=start"]) {
    execFileSync("git", [...identity, ...args.split(" ")], place);
  }
  await timed([KCODE, "hooks", "install", "claude", "--prove", "sh test/calc_test.sh"], place);
  return place;
}

function fire({ cwd, env }, hook_event_name, fields = {}) {
  const input = JSON.stringify({ hook_event_name, session_id: "one", cwd, ...fields });
  const began = performance.now();
  const { stdout, stderr } = spawnSync(NODE, [KCODE, "hooks", "run", "claude"], { cwd, env, input, encoding: "utf8" });
  if (stderr) throw new Error(`The hook failed: ${stderr}`);
  return { ms: performance.now() - began, stdout };
}
