import { spawnSync } from "node:child_process";
import { localize } from "../../src/core/language.ts";
import { encodeText } from "../../src/core/text.ts";
import { createToolbox } from "../../src/runtime/toolbox.ts";
import { createFileTools } from "../../src/tools/index.ts";
import { scratch } from "../support/folder.ts";

export const isAlive = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "state=", "-p", pid]).stdout.toString().trim());
export const gbk = (text) => encodeText(text, { encoding: "gb18030", bom: false });
export const utf16 = (text, encoding = "utf-16le") => encodeText(text, { encoding, bom: true });

/** The tools behind their guards, on a scratch project that allows writing and commands. */
export const toolsOn = (files = {}, options = {}) =>
  converse(scratch(files, options), { allow: ["write", "shell"], ...options });

/** One conversation. `answers` are what the user picks, in order; without them there is nobody to ask. */
export async function converse(folder, { allow = [], answers = undefined, sdk = [], guards: outer = [] } = {}) {
  const project = await folder.open();
  const questions = [];
  const ask = async (question) => {
    questions.push(question);
    const answer = answers.shift();
    return answer && [typeof answer === "function" ? answer() : answer];
  };
  const events = [];
  const emit = (event) => void events.push(event);
  const feature = createFileTools({
    project,
    emit,
    ask: answers && ask,
    allowed: new Set(allow),
    readRoots: async () => sdk,
  });
  const guards = [...outer, feature.boundary, ...feature.guards];
  const toolbox = createToolbox({ guards, redactor: project.redactor, emit, onFinished() {} });

  async function call(name, args, caller = {}) {
    const tool =
      typeof name === "string"
        ? [...feature.tools(), ...feature.shell.tools("anyone")].find((known) => known.name === name)
        : name;
    const outcome = await toolbox.call(tool, args, {
      origin: "model",
      signal: new AbortController().signal,
      ...caller,
    });
    const end = outcome.state === "denied" ? outcome.reason : outcome.state;
    return { ...outcome, end, text: localize(outcome.text, "en") };
  }

  async function slash(name, args = "") {
    let shown;
    const report = (message, data) => {
      shown = { text: localize(message, "en"), data };
    };
    await [...feature.commands, ...feature.shell.commands]
      .find((command) => command.name === name)
      .run(args, { report, remember() {} });
    return shown;
  }

  /** Reads a file, then changes it. */
  async function change(path, change) {
    await call("read", { path });
    if (typeof change === "string") return call("write", { path, content: change });
    return call("edit", { path, edits: change.map(([oldText, newText]) => ({ oldText, newText })) });
  }

  const bash = (command, caller = {}) => call("bash", { command }, caller);
  return { ...folder, project, feature, questions, events, call, slash, change, bash };
}
