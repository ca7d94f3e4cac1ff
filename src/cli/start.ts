import { Failure } from "../core/failure.ts";
import { say } from "../core/language.ts";
import { keepHeapSmall } from "./memory.ts";
import { m } from "./messages.ts";
import { CONVERSATION_OPTIONS, openContinued, parseAllowances } from "./options.ts";
import { onSignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "[OPTIONS] [DIR]",
  options: {
    plain: { help: say("行模式，可用于终端或管道", "Line mode, on a terminal or a pipe") },
    ...CONVERSATION_OPTIONS,
  },
  async run({ options, words, project }) {
    if (words.length > 1) throw new Failure("invalid_call", m.oneFolder);
    const allowed = parseAllowances(options.allow);
    const isPlain = options.plain || options.json || !supportsEnhancedView();
    const [opened, startView] = await Promise.all([project(words[0]), isPlain ? loadPlainView() : loadEnhancedView()]);
    const resume = await openContinued(opened, options.continue);
    const { conversation, closed } = await startView(opened, { allowed, resume, json: options.json });

    onSignals(conversation);
    keepHeapSmall(conversation);
    await closed;
    return 0;
  },
});

const supportsEnhancedView = () => process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";

const loadPlainView = async () => (await import("../terminal/plain/index.ts")).startPlainView;

const loadEnhancedView = async () => (await import("../terminal/enhanced/index.ts")).startEnhancedView;
