import { bool, int, obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import { correctPathArgument } from "../near-path.ts";
import type { ToolState } from "../state.ts";

export const declareGrep = ({ project }: ToolState) =>
  defineTool({
    name: "grep",
    description: "Search file contents by regex. Prefer it to the shell.",
    parameters: obj({
      pattern: str(),
      path: opt(str()),
      glob: opt(str()),
      context: opt(int({ minimum: 0 })),
      ignoreCase: opt(bool()),
      namesOnly: opt(bool()),
    }),
    effect: "read",
    needs: ({ path = "." }) => [{ kind: "read", path }],
    subject: ({ pattern, path }) => (path ? `${pattern} ${path}` : pattern),
    correct: (args) => correctPathArgument(project, args),
    async run(args, { signal }) {
      const { searchContents } = await import("./grep.ts");
      return searchContents(project, args, signal);
    },
  });
