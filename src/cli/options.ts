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

/** Sorts the arguments into the declared options and the other words. */
export function parseCall(args: string[], { options: own, freeText }: Pick<Subcommand, "options" | "freeText">) {
  const declared: SubcommandOptions = { ...own, ...COMMON_OPTIONS };
  const options: Record<string, string | boolean> = {};
  /** By their place among the arguments, since "-abc" gives three tokens and is one word. */
  const words = new Map<number, string>();

  for (const token of tokenize(args, declared)) {
    if (token.kind === "option-terminator") continue;
    const arg = args[token.index] ?? "";
    if (token.kind === "positional") {
      words.set(token.index, arg);
      continue;
    }

    // In `kcode run explain git commit -m`, "-m" is part of the prompt, and so is a first word such as "- an item".
    // Only a long option that kcode knows is still taken from free text.
    const option = Object.hasOwn(declared, token.name) ? declared[token.name] : undefined;
    const isInFreeText = freeText && (words.size > 0 || /^[^=]*\s/.test(arg));
    const isKnownLongOption = option !== undefined && arg.startsWith("--");
    if (isInFreeText && !isKnownLongOption) {
      words.set(token.index, arg);
      if (token.value && !token.inlineValue) words.set(token.index + 1, token.value);
      continue;
    }

    if (!option) {
      const known = Object.keys(declared).map((name) => `--${name}`);
      throw new Failure("invalid_call", m.unknownOption(arg, known.join(", ")));
    }
    const takesValue = Boolean(option.value);
    const hasValue = token.value !== undefined;
    if (takesValue !== hasValue) throw new Failure("invalid_call", m.optionValue(token.rawName, option.value));

    // `--allow` may be repeated. Of any other option, the last value holds.
    const repeatsAllow = token.name === "allow" && options.allow;
    options[token.name] = repeatsAllow ? `${options.allow},${token.value}` : (token.value ?? true);
  }
  return { options, words: [...words.values()] };
}

function tokenize(args: string[], declared: SubcommandOptions) {
  const options: Record<string, { type: "string" | "boolean"; short?: string }> = {};
  for (const [name, { value, short }] of Object.entries(declared)) {
    const type = value ? "string" : "boolean";
    options[name] = short ? { type, short } : { type };
  }
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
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
