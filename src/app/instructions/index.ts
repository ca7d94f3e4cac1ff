import type { Feature, Host } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Guard } from "../../core/tool.ts";
import { toAbsolutePath } from "../../workspace/locate.ts";
import type { createImportFinder } from "./imports.ts";
import { type InstructionFile, InstructionReader } from "./reader.ts";

const formatFile = ({ name, text }: InstructionFile) => `# ${name}\n\n${text}`;
const formatLater = (file: InstructionFile) => `Instructions for the files that you now work on:\n${formatFile(file)}`;

/**
 * Gives the model AGENTS.md, CLAUDE.md and the like. The project's own are in the system prompt, and those of a
 * subfolder follow as notes once the model works there.
 */
export function createInstructionsFeature({ project, emit }: Host): Feature {
  let reader: InstructionReader | undefined;
  let later: InstructionFile[] = [];
  /** What the main agent has worked on in this conversation. */
  const touched = new Set<string>();
  /** Of those, the paths that the present reader has not been asked about. */
  let unread: string[] = [];
  /** A sub-agent gets no notes, so it is told in the result of its call. */
  const subagents = new Map<string, Promise<InstructionReader>>();

  /** It lasts for one execution, so that an import which the user adds between two prompts is seen. */
  let findImports: ReturnType<typeof createImportFinder> | undefined;
  project.findInstructionImports = async (paths) => {
    findImports ??= (await import("./imports.ts")).createImportFinder(project);
    return findImports(paths, reader?.imports ?? []);
  };

  async function startSubagent(): Promise<InstructionReader> {
    // Its problems have been reported for the main agent.
    const own = new InstructionReader(project, () => {});
    await own.readAtStart();
    return own;
  }

  const noticePaths: Guard = async (call, next) => {
    const result = await next(call);
    if (call.origin === "user") return result;

    const paths = call.needs.flatMap((need) => ("path" in need ? toAbsolutePath(project.dir, need.path) : []));
    if (!call.agent) {
      unread.push(...paths.filter((path) => !touched.has(path)));
      for (const path of paths) touched.add(path);
      return result;
    }

    const starting = subagents.get(call.agent) ?? startSubagent();
    subagents.set(call.agent, starting);
    const subagentReader = await starting;
    const found: InstructionFile[] = [];
    for (const path of paths) found.push(...(await subagentReader.readFor(path)));
    if (found.length === 0) return result;
    return { ...result, text: joinPhrases([result.text, ...found.map(formatLater)], "\n\n") };
  };

  return {
    guards: [noticePaths],
    async instructions() {
      reader = new InstructionReader(project, emit);
      later = [];
      unread = [...touched];
      return (await reader.readAtStart()).map(formatFile).join("\n\n");
    },
    listInstructionFiles: () => reader?.files.map(({ name }) => name) ?? [],
    async notes() {
      for (const path of unread.splice(0)) later.push(...((await reader?.readFor(path)) ?? []));
      return later.map((file) => ({ key: `instructions:${file.name}`, text: formatLater(file) }));
    },
    observer({ type }) {
      if (type === "ended") {
        subagents.clear();
        findImports = undefined;
      }
      if (type === "cleared" || type === "resumed") touched.clear();
    },
  };
}
