// The `find` tool, which is also the example to copy for a new tool:
//
// 1. Write a file like this one. `Tool` in src/core/tool.ts explains each field.
// 2. Set `onDemand`, which this one lacks. Only the six tools that nearly every task uses go whole into each request.
// 3. To read a file, use `findProjectFile` in src/tools/files/project-file.ts, as `read` does.
// 4. Add one line to the list in src/tools/list.ts.
// 5. Add a row to the tables in docs/tools.md and docs/zh/tools.md. `npm run docs` writes docs/reference/tools.md.
// 6. Test it as test/tools/search.test.ts does: `(await toolsOn({ "a.md": "" })).call("find", { pattern: "*.md" })`.
//
// The model can call any tool in the list. One whose name begins with `kd_` can also be typed by the user, and run
// with `kcode tool`.
import { obj, opt, str } from "../../core/schema.ts";
import { defineTool } from "../../core/tool.ts";
import { correctPathArgument } from "../near-path.ts";
import type { ToolState } from "../state.ts";

export const declareFind = ({ project }: ToolState) =>
  defineTool({
    name: "find",
    description: "List files by glob, such as *.java.",
    parameters: obj({ pattern: str(), path: opt(str()) }),
    effect: "read",

    // Because of this line, the rules about paths hold, and the user is asked before the tool looks outside the project.
    needs: ({ path = "." }) => [{ kind: "read", path }],

    // These two are optional. The first labels the call on screen, and the second mends a misspelt path.
    subject: ({ pattern, path }) => (path ? `${pattern} ${path}` : pattern),
    correct: (args) => correctPathArgument(project, args),

    // Every start of kcode loads this file, so larger work is imported at the first call. A small tool can do its
    // work right here, and end with `return { text: "…", summary: "…" }`.
    async run(args, { signal }) {
      const { findFiles } = await import("./find.ts");
      return findFiles(project, args, signal);
    },
  });
