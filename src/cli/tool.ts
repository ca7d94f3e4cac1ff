import { createSession } from "../app/lifecycle.ts";
import { Failure } from "../core/failure.ts";
import { joinPhrases, localize } from "../core/language.ts";
import { getExitCode } from "../core/reasons.ts";
import { getProperties } from "../core/schema.ts";
import type { Tool } from "../core/tool.ts";
import { m } from "./messages.ts";
import { JSON_OPTION } from "./options.ts";
import { CANCELLED, cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

export default defineSubcommand({
  usage: "NAME key=value… [--json]",
  options: JSON_OPTION,
  async run({ options, words: [name = "", ...pairs], project: open, print, printJson }) {
    const project = await open();
    for (const notice of project.notices) print(notice, "error");
    const session = createSession(project, (event) => {
      if (event.type === "notice" || event.type === "progress") print(event.message, "error");
    });
    const { registry } = session;
    try {
      if (!name.startsWith("kd_")) {
        const tools = (await registry.listTools("anyone")).filter((tool) => tool.name.startsWith("kd_"));
        throw new Failure("invalid_call", joinPhrases([m.nameATool, ...tools.map(describeToolUsage)]));
      }

      const caller = { origin: "user", signal: cancelledBySignals() } as const;
      const { state, reason, text, data } = await registry.callTool(name, parseArguments(pairs), caller);
      const message = localize(text, project.language);
      if (options.json) printJson(data ?? (reason ? { error: { reason, message } } : { text: message }));
      else if (!reason) print(text);
      if (reason) print(m.failed(reason, text), "error");

      if (state === "cancelled") return CANCELLED;
      if (reason) return getExitCode(reason);
      return state === "done" ? 0 : 1;
    } finally {
      await session.close();
    }
  },
});

function describeToolUsage({ name, parameters }: Tool): string {
  const required = (parameters.required ?? []) as string[];
  const keys = Object.keys(getProperties(parameters)).map((key) => (required.includes(key) ? `${key}=` : `[${key}=]`));
  return `  ${[name, ...keys].join(" ")}`;
}

function parseArguments(pairs: string[]): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, key, value = ""] = pair.match(/^(\w+)=(.*)$/s) ?? [];
      if (!key) throw new Failure("invalid_call", m.notAPair(pair));
      return [key, value];
    }),
  );
}
