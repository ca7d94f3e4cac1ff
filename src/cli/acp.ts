import { serveEditor } from "../acp/serve.ts";
import { Failure } from "../core/failure.ts";
import { m } from "./messages.ts";
import { CONVERSATION_OPTIONS, parseAllowances } from "./options.ts";
import { cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "[OPTIONS]",
  options: { model: CONVERSATION_OPTIONS.model, allow: CONVERSATION_OPTIONS.allow },
  async run({ options, words, places }) {
    if (words.length > 0 || process.stdin.isTTY) throw new Failure("invalid_call", m.startedByEditor);
    const allowed = parseAllowances(options.allow);
    const { dir, env } = await places();
    await serveEditor({ dir, env, allowed, model: options.model }, cancelledBySignals());
    return 0;
  },
});
