export interface ProgramArguments {
  /** Each option as `-x` or `--name`, with the words that it was given in. */
  options: { name: string; words: string[] }[];
  operands: string[];
  /** How many operands came before `--`. */
  beforeDashes: number;
  /** Values of options that follow an operand. BSD programs take those for files. */
  lateValues: string[];
}

/**
 * Reads arguments against a list of known options, and gives undefined for any other. In the list, `-n=` takes a value,
 * `--color=?` may have one attached, and `-0` stands for a count such as `-20`.
 */
export function readArguments(args: readonly string[], known: string): ProgramArguments | undefined {
  const list = known.split(/\s+/);
  const read: ProgramArguments = { options: [], operands: [], beforeDashes: Infinity, lateValues: [] };
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    if (word === "--") {
      return { ...read, beforeDashes: read.operands.length, operands: [...read.operands, ...args.slice(index + 1)] };
    }
    if (word === "-" || !word.startsWith("-")) {
      read.operands.push(word);
      continue;
    }

    const found = word.startsWith("--") ? readLongOption(word, list) : readShortOptions(word, list);
    if (!found) return undefined;
    const value = found.wantsValue ? args.slice(index + 1, index + 2) : [];
    index += value.length;
    if (read.operands.length) read.lateValues.push(...value);
    read.options.push(...found.names.map((name) => ({ name, words: [word, ...value] })));
  }
  return read;
}

function readLongOption(word: string, list: string[]) {
  const [name = ""] = word.split("=");
  const attached = name !== word;
  if (list.includes(`${name}=`)) return { names: [name], wantsValue: !attached };
  const isKnown = list.includes(`${name}=?`) || (!attached && list.includes(name));
  return isKnown ? { names: [name], wantsValue: false } : undefined;
}

/** One word may hold several: `-in5` is `-i` and `-n` with the value 5. */
function readShortOptions(word: string, list: string[]) {
  if (/^-\d+$/.test(word) && list.includes("-0")) return { names: ["-0"], wantsValue: false };
  const names: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    names.push(name);
    if (list.includes(`${name}=`)) return { names, wantsValue: at === word.length - 1 };
    if (list.includes(`${name}=?`)) break;
    if (!list.includes(name)) return undefined;
  }
  return { names, wantsValue: false };
}

export const hasOption = ({ options }: ProgramArguments, names: string): boolean =>
  options.some(({ name }) => names.split(" ").includes(name));
