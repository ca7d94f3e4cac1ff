import { setTimeout as sleep } from "node:timers/promises";
import type { AutocompleteItem, AutocompleteProvider } from "@earendil-works/pi-tui/dist/autocomplete.js";
import type { Conversation } from "../../app/conversation.ts";
import type { SlashCommand } from "../../core/feature.ts";
import { toSafeLine } from "../escape.ts";
import type { Theme } from "../theme.ts";
import { createPathCompleter } from "./paths.ts";

/** How long a list waits for slow sources, such as MCP servers. What they give later shows at the next key. */
const MAX_WAIT_MS = 80;
/** A mention that is still being typed: `@src/Or` or `@"my docs/`. */
const OPEN_MENTION = /(?<![\w@`])@(?:"([^"]*)|([^\s"，。；：！？、]*))$/;

/** `/mod`, or `/model se` with the start of a subcommand. */
const OPEN_COMMAND = /^\/(\S*)(?: +(\S*))?$/;

/** Completes commands, their subcommands and `@` paths. */
export function createCompletion(conversation: Conversation, { t }: Theme): AutocompleteProvider {
  const commands = createCommandLister(conversation);
  const paths = createPathCompleter(conversation.project.dir);

  async function suggestCommands(typed: string): Promise<AutocompleteItem[]> {
    const all = await commands(typed === "");
    const starting = all.filter(({ name }) => name.startsWith(typed));
    const others = all.filter(({ name }) => name.indexOf(typed) > 0);
    return [...starting, ...others].map(({ name, hint, description }) => ({
      value: `/${toSafeLine(name)} `,
      label: toSafeLine(`/${name} ${hint ?? ""}`),
      description: toSafeLine(t(description)),
    }));
  }

  async function suggest(before: string, isFirstLine: boolean, signal: AbortSignal) {
    const [mention, quoted, bare = ""] = before.match(OPEN_MENTION) ?? [];
    if (mention) return { prefix: mention, items: await paths(quoted ?? bare, signal) };

    const [command, name = "", word] = before.match(OPEN_COMMAND) ?? [];
    if (!command || !isFirstLine) return null;
    if (word === undefined) return { prefix: command, items: await suggestCommands(name) };
    const { subcommands = [] } = (await commands(false)).find((known) => known.name === name) ?? {};
    const items = subcommands.filter((sub) => sub.startsWith(word)).map((sub) => ({ value: `${sub} `, label: sub }));
    return { prefix: word, items };
  }

  return {
    getSuggestions: (lines, row, column, { signal }) => suggest(lines[row]?.slice(0, column) ?? "", row === 0, signal),
    applyCompletion(lines, cursorLine, column, { value }, prefix) {
      const line = lines[cursorLine] ?? "";
      const head = line.slice(0, column - prefix.length) + value;
      return { lines: lines.with(cursorLine, head + line.slice(column)), cursorLine, cursorCol: head.length };
    },
  };
}

function createCommandLister(conversation: Conversation): (refresh: boolean) => Promise<SlashCommand[]> {
  let known: SlashCommand[] | undefined;
  let listing: Promise<unknown> | undefined;
  return async (refresh) => {
    if (!listing && (refresh || !known)) {
      // A source that fails is reported by /help; here the control commands stand in.
      listing = Promise.allSettled([conversation.commands()]).then(([result]) => {
        if (result.status === "fulfilled") known = result.value;
        listing = undefined;
      });
      await Promise.race([listing, sleep(MAX_WAIT_MS)]);
    }
    return known ?? conversation.listControlCommands();
  };
}
