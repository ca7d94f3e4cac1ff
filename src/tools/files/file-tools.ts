// The declarations of `read`, `kd_anchor_read`, `write` and `edit`. The work is in read.ts and change.ts.
import { arr, bool, int, obj, opt, str } from "../../core/schema.ts";
import { defineTool, type Tool } from "../../core/tool.ts";
import { correctPathArgument } from "../near-path.ts";
import type { ToolState } from "../state.ts";
import type { Change } from "./draft.ts";

/** Asks the module loader only once, since even a cached import costs more than a small read. */
function importOnce<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}

const importRead = importOnce(() => import("./read.ts"));
const importChange = importOnce(() => import("./change.ts"));

const optionalCount = () => opt(int({ minimum: 0 }));

export const declareRead = (state: ToolState) =>
  defineTool({
    name: "read",
    description: "Read a text, image, Word, Excel or PDF file. offset (from 1) and limit count lines.",
    parameters: obj({ path: str(), offset: optionalCount(), limit: optionalCount() }),
    effect: "read",
    needs: ({ path }) => [{ kind: "read", path }],
    subject: ({ path }) => path,
    correct: (args) => correctPathArgument(state.project, args),
    run: async (args, caller) => (await importRead()).readForModel(state, args, caller),
  });

export const declareAnchorRead = (state: ToolState) =>
  defineTool({
    name: "kd_anchor_read",
    description: "Read a file as line#hash|content; line#hash is an anchor for edit.",
    parameters: obj({ path: str(), offset: optionalCount(), maxChars: optionalCount() }),
    effect: "read",
    needs: ({ path }) => [{ kind: "read", path }],
    subject: ({ path }) => path,
    correct: (args) => correctPathArgument(state.project, args),
    run: async (args, caller) => (await importRead()).readAnchors(state, args, caller),
  });

export const declareWrite = (state: ToolState) =>
  defineTool({
    name: "write",
    description: "Create a file, or replace one that you have read.",
    parameters: obj({ path: str(), content: str() }),
    ...declareChange(state),
  });

export const declareEdit = (state: ToolState) =>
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
    ...declareChange(state),
  });

/** The fields that `write` and `edit` have in common. */
function declareChange(state: ToolState): Pick<Tool<Change>, "effect" | "needs" | "subject" | "correct" | "run"> {
  return {
    effect: "write",
    needs(args, caller) {
      const preview = async () => (await importChange()).previewChange(state, args, caller);
      return [{ kind: "write", path: args.path, preview }];
    },
    subject: ({ path }) => path,
    correct: (args) => correctPathArgument(state.project, args),
    run: async (args, caller) => (await importChange()).applyChange(state, args, caller),
  };
}
