import { Failure } from "../core/failure.ts";
import { composeText, localize, type Phrase, say } from "../core/language.ts";
import { readText } from "../core/text.ts";
import { readTranscript } from "../supervisor/agents/index.ts";
import { createLessonMemory } from "../supervisor/memory.ts";
import { Supervision } from "../supervisor/supervision.ts";
import { readTrajectories, type Trajectory, type TrajectoryReader } from "../supervisor/trajectories.ts";
import { JSON_OPTION } from "./options.ts";
import { defineSubcommand } from "./subcommand.ts";

/** The first reader that knows the file's format reads it. */
const READERS: TrajectoryReader[] = [readTrajectories, readTranscript];

const MAX_BYTES = 256 * 1024 * 1024;

const m = {
  oneFile: say("请指定一个文件：kcode replay FILE。", "Name one file: kcode replay FILE."),
  unknownFormat: (path: string) =>
    say(
      `${path} 不是对话记录，也不是轨迹文件（每行一个 {"id", "steps"}）。请检查文件。`,
      `${path} is neither a transcript nor a file of trajectories (one {"id", "steps"} a line). Check the file.`,
    ),
  total: (runs: number, looping: number) =>
    say(`共 ${runs} 段对话，${looping} 段陷入循环。`, `Conversations: ${runs}. With a loop: ${looping}.`),
};

export default defineSubcommand({
  usage: "FILE [--json]",
  options: JSON_OPTION,
  async run({ options, words: [path, ...more], project: open, print, printJson }) {
    if (!path || more.length) throw new Failure("invalid_call", m.oneFile);
    const project = await open();
    const trajectories = await readConversations(path);
    const onNotice = (message: Phrase) => print(message, "error");
    for (const notice of project.notices) onNotice(notice);

    const memory = createLessonMemory(project, onNotice);
    const looping = new Set<Trajectory>();
    for (const trajectory of trajectories) {
      const { id, events } = trajectory;
      const supervision = new Supervision({ project, agent: "replay", sideModel: "none", memory, onNotice });
      for (const event of events) {
        for (const { kind, step, message } of (await supervision.see(event)).findings) {
          if (kind === "loop") looping.add(trajectory);
          if (options.json) printJson({ id, kind, step, message: localize(message, project.language) });
          else print(composeText((t) => `${id}  ${String(step).padStart(3)}  ${kind.padEnd(7)}  ${t(message)}`));
        }
      }
    }

    await memory.close();
    if (!options.json) print(m.total(trajectories.length, looping.size));
    return 0;
  },
});

async function readConversations(path: string): Promise<Trajectory[]> {
  const { text } = await readText(path, MAX_BYTES);
  for (const reader of READERS) {
    const trajectories = reader(path, text);
    if (trajectories) return trajectories;
  }
  throw new Failure("invalid_input", m.unknownFormat(path));
}
