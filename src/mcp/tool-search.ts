// Where the servers have more tools than a request may hold, the model gets a search and then the tools that it found.
import { obj, str } from "../core/schema.ts";
import { defineTool, type Tool } from "../core/tool.ts";
import { searchTerms } from "../store/terms.ts";
import { m } from "./messages.ts";

const FOUND_AT_ONCE = 8;
const FOUND_KEPT = 40;
const SUMMARY_CHARS = 150;

/** `found` holds the names that searches have given, the latest last. */
export const replaceWithSearch = (tools: readonly Tool[], found: Set<string>): Tool[] => [
  ...tools.filter(({ server }) => !server),
  createSearchTool(tools, found),
  ...tools.filter(({ server, name }) => server && found.has(name)),
];

function createSearchTool(tools: readonly Tool[], found: Set<string>): Tool {
  const served = tools.filter(({ server }) => server);
  const servers = [...new Set(served.map(({ server }) => server))].join(", ");
  return defineTool({
    name: "find_tools",
    description: `Search the ${served.length} tools of the MCP servers ${servers}. Those found can then be called.`,
    parameters: obj({ words: str() }),
    effect: "read",
    subject: ({ words }) => words,
    async run({ words }) {
      const best = rankTools(served, words).slice(0, FOUND_AT_ONCE);
      for (const { name } of best) {
        found.delete(name);
        found.add(name);
      }
      for (const name of [...found].slice(0, -FOUND_KEPT)) found.delete(name);
      const rows = best.map(
        ({ name, description }) => `${name}: ${description.replace(/\s+/g, " ").slice(0, SUMMARY_CHARS)}`,
      );
      return { text: rows.join("\n") || m.noTools(sampleNames(served)), summary: m.toolsFound(best.length) };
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
    const holders = entries.filter(({ inName, inDescription }) => inName.has(term) || inDescription.has(term));
    for (const entry of holders) entry.score += (entry.inName.has(term) ? 2 : 1) / holders.length;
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
