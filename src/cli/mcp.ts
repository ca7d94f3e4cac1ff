import { createSession } from "../app/lifecycle.ts";
import { Failure } from "../core/failure.ts";
import type { Tool } from "../core/tool.ts";
import { serveTools } from "../mcp/serve.ts";
import { m } from "./messages.ts";
import { cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

const isServed = ({ name, effect }: Tool) => effect === "read" && name.startsWith("kd_");

export default defineSubcommand({
  usage: "",
  options: {},
  async run({ words, project: open, print }) {
    // Other agents add a server with `mcp add`. Here that would wait in silence for a client.
    if (words.length || process.stdin.isTTY) throw new Failure("invalid_call", m.servesOnly);
    const project = await open();
    for (const notice of project.notices) print(notice, "error");
    const session = createSession(project, (event) => {
      if (event.type === "notice") print(event.message, "error");
    });
    const { registry } = session;
    try {
      await serveTools(
        (await registry.listTools("anyone")).filter(isServed),
        (name, args, signal) => registry.callTool(name, args, { origin: "model", signal }),
        cancelledBySignals(),
      );
      return 0;
    } finally {
      await session.close();
    }
  },
});
