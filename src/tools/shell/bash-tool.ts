import { bool, num, obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import { shellKind } from "../../workspace/platform.ts";
import type { ToolState } from "../state.ts";
import { DEFAULT_TIMEOUT_SECONDS } from "./time-limits.ts";

const SHELLS = {
  bash: "Run a Bash command in the project.",
  powershell: "Run a PowerShell (not Bash) command in the project. It may be 5.1: use ; not &&, and > writes UTF-16.",
};

export const declareBash = (state: ToolState) =>
  defineTool({
    name: "bash",
    description: `${SHELLS[shellKind(state.project)]} No input; timeout in seconds (${DEFAULT_TIMEOUT_SECONDS}); background for servers; outside only if the sandbox blocks it.`,
    parameters: obj({
      command: str(),
      timeout: opt(num({ minimum: 0 })),
      background: opt(bool()),
      outside: opt(bool()),
    }),
    effect: "execute",
    needs: ({ command, outside }) => [{ kind: "shell", command, outside }],
    subject: ({ command }) => command,
    async run(args, context) {
      const { runBash } = await import("./bash.ts");
      return runBash(state, args, context);
    },
  });
