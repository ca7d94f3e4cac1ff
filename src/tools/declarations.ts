import { arr, bool, int, num, obj, opt, str } from "../core/schema.ts";
import { defineTool, type Need, type Tool } from "../core/tool.ts";
import { shellKind } from "../workspace/platform.ts";
import { pathCorrected } from "./descriptions.ts";
import type { Change } from "./files/draft.ts";
import { correctPath } from "./near-path.ts";
import type { ToolState } from "./state.ts";

export const DEFAULT_TIMEOUT_SECONDS = 600;

const SHELLS = {
  bash: "Run a Bash command in the project.",
  powershell: "Run a PowerShell (not Bash) command in the project. It may be 5.1: use ; not &&, and > writes UTF-16.",
};

/** Asks the module loader once, since even a cached import costs more than a small read. */
function lazily<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}

const reading = lazily(() => import("./files/read.ts"));
const changing = lazily(() => import("./files/change.ts"));

const reads = ({ path = "." }: { path?: string }): Need[] => [{ kind: "read", path }];
const position = () => opt(int({ minimum: 0 }));

export interface PatternArguments {
  pattern: string;
  path?: string;
}

const correcting =
  ({ project }: ToolState) =>
  <Args extends { path?: string }>(args: Args) => {
    const path = args.path && correctPath(project.dir, args.path);
    return path ? { args: { ...args, path }, note: pathCorrected(args.path ?? "", path) } : undefined;
  };

const search = {
  effect: "read",
  needs: (args: PatternArguments) => reads(args),
  subject: ({ pattern, path }: PatternArguments) => (path ? `${pattern} ${path}` : pattern),
} as const;

const writing = (state: ToolState): Pick<Tool<Change>, "effect" | "correct" | "needs" | "subject" | "run"> => ({
  effect: "write",
  correct: correcting(state),
  needs: (args, caller) => [
    { kind: "write", path: args.path, preview: async () => (await changing()).previewChange(state, args, caller) },
  ],
  subject: ({ path }) => path,
  run: async (args, caller) => (await changing()).applyChange(state, args, caller),
});

export const declareFileTools = (state: ToolState): Tool[] => [
  defineTool({
    name: "read",
    description: "Read a text, image, Word, Excel or PDF file. offset (from 1) and limit count lines.",
    parameters: obj({ path: str(), offset: position(), limit: position() }),
    correct: correcting(state),
    effect: "read",
    needs: (args) => reads(args),
    subject: ({ path }) => path,
    run: async (args, caller) => (await reading()).readForModel(state, args, caller),
  }),
  defineTool({
    name: "write",
    description: "Create a file, or replace one that you have read.",
    parameters: obj({ path: str(), content: str() }),
    ...writing(state),
  }),
  defineTool({
    name: "edit",
    description:
      "Change a file. Call read on it first; grep does not count. Each edit has an oldText, unique unless replaceAll, or anchors from and to (whole lines, inclusive). All apply or none.",
    parameters: obj({
      path: str(),
      edits: arr(
        obj({ oldText: opt(str()), from: opt(str()), to: opt(str()), newText: str(), replaceAll: opt(bool()) }),
        { minItems: 1 },
      ),
    }),
    ...writing(state),
  }),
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
    run: async (args, caller) => (await import("./bash.ts")).runBash(state, args, caller),
  }),
  defineTool({
    ...search,
    name: "grep",
    description: "Search file contents by regex. Prefer it to the shell.",
    parameters: obj({
      pattern: str(),
      path: opt(str()),
      glob: opt(str()),
      context: position(),
      ignoreCase: opt(bool()),
      namesOnly: opt(bool()),
    }),
    correct: correcting(state),
    run: async (args, { signal }) => (await import("./search/grep.ts")).searchContents(state.project, args, signal),
  }),
  defineTool({
    ...search,
    name: "find",
    description: "List files by glob, such as *.java.",
    parameters: obj({ pattern: str(), path: opt(str()) }),
    correct: correcting(state),
    run: async (args, { signal }) => (await import("./search/find.ts")).findFiles(state.project, args, signal),
  }),
  defineTool({
    name: "kd_anchor_read",
    description: "Read a file as line#hash|content; line#hash is an anchor for edit.",
    parameters: obj({ path: str(), offset: position(), maxChars: position() }),
    correct: correcting(state),
    effect: "read",
    needs: (args) => reads(args),
    subject: ({ path }) => path,
    run: async (args, caller) => (await reading()).readAnchors(state, args, caller),
  }),
];
