// Where the servers have more tools than a request may hold, the model gets a search and then the tools that it found.
import { obj, str } from "../core/schema.ts";
import { defineTool, type Tool } from "../core/tool.ts";
import { searchTerms } from "../store/terms.ts";
import { m } from "./messages.ts";

const FOUND_AT_ONCE = 8;
const FOUND_KEPT = 40;
const SUMMARY_CHARS = 150;

/** `foundNames` holds the names that searches have given, the latest last. */
export const replaceWithSearch = (tools: readonly Tool[], foundNames: Set<string>): Tool[] => [
  ...tools.filter(({ server }) => !server),
  createSearchTool(tools, foundNames),
  ...tools.filter(({ server, name }) => server && foundNames.has(name)),
];

function createSearchTool(tools: readonly Tool[], foundNames: Set<string>): Tool {
  const serverTools = tools.filter(({ server }) => server);
  const servers = [...new Set(serverTools.map(({ server }) => server))].join(", ");
  return defineTool({
    name: "find_tools",
    description: `Search the ${serverTools.length} tools of the MCP servers ${servers}. Those found can then be called.`,
    parameters: obj({ words: str() }),
    effect: "read",
    subject: ({ words }) => words,
    async run({ words }) {
      const best = rankTools(serverTools, words).slice(0, FOUND_AT_ONCE);
      // A name that is found again moves to the end, so the oldest are the ones that are dropped.
      for (const { name } of best) {
        foundNames.delete(name);
        foundNames.add(name);
      }
      for (const name of [...foundNames].slice(0, -FOUND_KEPT)) foundNames.delete(name);

      const rows = best.map(
        ({ name, description }) => `${name}: ${description.replace(/\s+/g, " ").slice(0, SUMMARY_CHARS)}`,
      );
      return { text: rows.join("\n") || m.noTools(sampleNames(serverTools)), summary: m.toolsFound(best.length) };
    },
  });
}

/** A rare word counts for more than a common one, and a word of the name for more than one of the description. */
function rankTools(tools: readonly Tool[], words: string): Tool[] {
  const entries = tools.map((tool) => ({
    tool,
    inName: new Set(searchTerms(tool.name)),
    inDescription: new Set(searchTerms(tool.description)),
    score: words.includes(tool.name) ? tool.name.length : 0,
  }));
  for (const term of new Set(searchTerms(words))) {
    const matching = entries.filter(({ inName, inDescription }) => inName.has(term) || inDescription.has(term));
    for (const entry of matching) entry.score += (entry.inName.has(term) ? 2 : 1) / matching.length;
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

/** Names from all through the list, to show which words and which language it uses. */
const sampleNames = (tools: readonly Tool[]) =>
  tools
    .filter((_, index) => index % Math.ceil(tools.length / FOUND_KEPT) === 0)
    .map(({ name }) => name)
    .join(", ");
