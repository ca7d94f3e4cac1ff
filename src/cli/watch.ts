import { Failure } from "../core/failure.ts";
import { localize } from "../core/language.ts";
import { m } from "../supervisor/watch/messages.ts";
import { watch } from "../supervisor/watch/watch.ts";
import { escapeControls } from "../terminal/escape.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "-- COMMAND…",
  options: {},
  async run({ words: [name, ...args], project: open }) {
    if (!name) throw new Failure("invalid_call", m.nameACommand);
    const project = await open();
    return watch(project, name, args, (phrase) =>
      escapeControls(project.redactor.mask(localize(phrase, project.language))),
    );
  },
});
