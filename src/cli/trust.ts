import { resolve } from "node:path";
import { CLAUDE_SETTINGS_FILES, SETTINGS_FILES, trustFiles } from "../core/settings/trust.ts";
import { findSetupFiles } from "../core/setup/files.ts";
import { readBytes } from "../core/text.ts";
import { m } from "./messages.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "[FILE…]",
  options: {},
  async run({ words, places, print }) {
    const named = words.map((word) => resolve(word));
    // A name that the user typed and that cannot be read is an error, where a usual file may just be absent.
    await Promise.all(named.map((path) => readBytes(path)));
    const here = await places();
    // What the user allows in other agents holds only in a project that they trust.
    const own = findSetupFiles(here).flatMap(({ owner, path }) => (owner === "user" ? [path] : []));
    const files = await trustFiles(here, named.length ? named : [...SETTINGS_FILES, ...CLAUDE_SETTINGS_FILES, ...own]);
    print(files.length ? m.trusted(files.join(", ")) : m.nothingToTrust);
    return 0;
  },
});
