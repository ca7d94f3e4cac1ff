import { parseArgs } from "node:util";
import { ALLOWANCES, type Allowance } from "../core/ask.ts";
import { Failure } from "../core/failure.ts";
import { say } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { m } from "./messages.ts";
import type { Subcommand, SubcommandOptions } from "./subcommand.ts";

/** Every subcommand takes these. */
export const COMMON_OPTIONS = {
  project: {
    value: "DIR",
    short: "C",
    help: say("项目目录，默认为当前目录", "The project's folder; by default the current one"),
  },
  help: { short: "h", help: say("显示帮助", "Show this help") },
} satisfies SubcommandOptions;

export const JSON_OPTION = {
  json: { help: say("标准输出只有 JSON", "Print only JSON on standard output") },
} satisfies SubcommandOptions;

/** For the subcommands that hold a conversation. */
export const CONVERSATION_OPTIONS = {
  ...JSON_OPTION,
  continue: { short: "c", help: say("继续本项目上一次保留的对话", "Go on with this project's last kept conversation") },
  model: { value: "NAME", short: "m", help: say("使用这个模型", "Use this model") },
  allow: {
    value: "LIST",
    help: say(`事先同意：${ALLOWANCES.join(",")}`, `Say yes beforehand to any of: ${ALLOWANCES.join(",")}`),
  },
} satisfies SubcommandOptions;

/** Where the first word is, after any options such as `-C DIR`. It may name a subcommand. */
export const findFirstWord = (args: string[]): number | undefined =>
  tokenize(args, { ...CONVERSATION_OPTIONS, ...COMMON_OPTIONS }).find(({ kind }) => kind !== "option")?.index;

export function parseCall(args: string[], { options: own, freeText }: Pick<Subcommand, "options" | "freeText">) {
  const declared: SubcommandOptions = { ...own, ...COMMON_OPTIONS };
  const options: Record<string, string | boolean> = {};
  const words = new Map<number, string>();
  for (const token of tokenize(args, declared)) {
    if (token.kind === "option-terminator") continue;
    const arg = args[token.index] ?? "";
    const option = token.kind === "option" && Object.hasOwn(declared, token.name) && declared[token.name];
    // Once free text has begun, "-m" is text, and only a long option is kcode's. So is "- an item" at its start.
    const isText = freeText && (words.size > 0 || /^[^=]*\s/.test(arg)) && !(option && arg.startsWith("--"));
    if (token.kind === "positional" || isText) {
      words.set(token.index, arg);
      if (token.kind === "option" && token.value && !token.inlineValue) words.set(token.index + 1, token.value);
    } else if (!option) {
      throw new Failure(
        "invalid_call",
        m.unknownOption(
          arg,
          Object.keys(declared)
            .map((name) => `--${name}`)
            .join(", "),
        ),
      );
    } else if (!option.value !== (token.value === undefined)) {
      throw new Failure("invalid_call", m.optionValue(token.rawName, option.value));
    } else {
      const earlier = token.name === "allow" && options.allow ? `${options.allow},` : "";
      options[token.name] = token.value === undefined ? true : earlier + token.value;
    }
  }
  return { options, words: [...words.values()] };
}

function tokenize(args: string[], declared: SubcommandOptions) {
  const config = Object.entries(declared).map(([name, { value, short }]) => [
    name,
    { type: value ? "string" : "boolean", ...(short && { short }) },
  ]);
  return parseArgs({ args, options: Object.fromEntries(config), strict: false, tokens: true }).tokens;
}

/** The conversation that `--continue` asks for. */
export async function openContinued(project: Project, wanted: boolean | undefined) {
  return wanted ? (await import("../runtime/log/store.ts")).openLatest(project) : undefined;
}

export function parseAllowances(list = ""): Allowance[] {
  // PowerShell turns an unquoted comma into a space.
  return list
    .split(/[,\s]+/)
    .filter(Boolean)
    .map((word) => {
      const allowance = ALLOWANCES.find((known) => known === word);
      if (!allowance) throw new Failure("invalid_call", m.unknownAllowance(word, ALLOWANCES.join(", ")));
      return allowance;
    });
}
