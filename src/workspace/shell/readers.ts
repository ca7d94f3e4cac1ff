// The programs that can be proved to only read, each with the options that keep it so. Any other option means asking.
import { isBatchFile } from "../platform.ts";
import { findProgram } from "../programs.ts";
import { type ProgramArguments, readArguments } from "./options.ts";
import { allPass, mayList, mayRead } from "./reach.ts";
import { isReadOnlyGrep, isReadOnlyRg, RG_ALONE } from "./searches.ts";
import type { ShellContext } from "./step.ts";

type Reader = (args: readonly string[], place: ShellContext, piped?: boolean) => Promise<boolean>;

/** The words to run, beginning with the program's full path, where the call only reads. */
export async function proveReader(name: string, args: readonly string[], place: ShellContext, piped = false) {
  if (!(await READERS.get(name)?.(args, place, piped))) return undefined;
  // Models reach for rg whether or not it is installed, and kcode has one.
  if (name === "rg") return [(await import("@vscode/ripgrep")).rgPath, ...RG_ALONE, ...args];
  const file = await findProgram(name, place.project);
  return file && !isBatchFile(file) ? [file, ...args] : undefined;
}

/** `paths` picks the operands that are paths, or gives undefined where the call is not safe. */
const reader =
  (may: typeof mayRead) =>
  (known: string, paths = ({ operands }: ProgramArguments): string[] | undefined => operands): Reader =>
  async (args, place) => {
    const read = readArguments(args, known);
    const named = read && paths(read);
    return named !== undefined && allPass([...named, ...(read?.lateValues ?? [])], (path) => may(path, place));
  };

const contents = reader(mayRead);
const names = reader(mayList);
const words = (known: string, fits = /^/) =>
  names(known, ({ operands }) => (operands.every((word) => fits.test(word)) ? [] : undefined));

// Printing or deleting lines, and substitution without the flags that write or execute.
const PATTERN = String.raw`(?:[^/\\[\n]|\\[^\n])*`;
const ADDRESS = String.raw`(?:\d+|\$|/${PATTERN}/)`;
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?)?(?:[pdq=]|s/${PATTERN}/[^/\\\n]*/[gip]*)`;
const SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; ?${SED_COMMAND})*$`);

// Choosing lines by number or by a pattern, and printing fields.
const AWK_SCRIPT = /^(?:\/[^/\\[\n]*\/|(?:NR|NF|[\d <>=!&|,])*) ?(?:\{ ?print(?:NR|NF|[$\d ,]|"[\w :|-]*")*\})?$/;
// Paths into the document, and no function that reads the environment or another file.
const JQ_FILTER = /^(?:\.(?:[a-z_]\w*\b)?|\[\d*\]|"[\w@/. -]*"|keys\b|length\b|[ |,?])+$/i;

/** The first operand is a script, and the rest are files. */
const scripted = (known: string, safe: RegExp) =>
  contents(known, ({ operands: [script = "", ...files] }) => (safe.test(script) ? files : undefined));

/** Maven, Gradle, npm, dotnet and a version manager's shim all obey the project's own settings, even for this. */
const version =
  (program: string, ...flags: string[]): Reader =>
  async (args, { project }) =>
    flags.includes(args.join(" ")) &&
    !/[\\/](?:shims|\.?volta)[\\/]/i.test((await findProgram(program, project)) ?? "");

const FIND_FLAGS = /^(?:[!()]|-(?:print0?|o|or|a|and|not|empty|prune|ls|depth|quit))$/;
const FIND_TESTS = /^-(?:i?name|i?path|i?regex|type|maxdepth|mindepth|size|mtime|mmin|printf)$/;

async function find(args: readonly string[], place: ShellContext): Promise<boolean> {
  const firstTest = args.findIndex((word) => /^[-!(]/.test(word));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  for (let index = roots.length; index < args.length; index++) {
    if (FIND_TESTS.test(args[index] ?? "")) index++;
    else if (!FIND_FLAGS.test(args[index] ?? "")) return false;
  }
  return allPass(roots, (root) => mayList(root, place));
}

// A second operand is a file to write, and to BSD uniq so is an option that comes after the first.
const uniqOptions = contents("-c -d -u -i");
const uniq: Reader = async (args, place) =>
  args.slice(0, -1).every((word) => /^-\w/.test(word)) && uniqOptions(args, place);

// A URL or a revision would make it contact the server.
const localOnly = ({ operands }: ProgramArguments) =>
  operands.some((word) => /[:^@]/.test(word)) ? undefined : operands;
const svnState = names("-q -v --quiet --verbose --xml --no-ignore", localOnly);
const svn: Reader = async ([subcommand = "", ...args], place) =>
  ["status", "st", "info"].includes(subcommand) && svnState(args, place);

export const READERS = new Map<string, Reader>(
  Object.entries({
    cat: contents("-n -b -s -A -E -T -v -e -t"),
    head: contents("-0 -n= -c= -q -v --lines= --bytes="),
    tail: contents("-0 -n= -c= -q -v --lines= --bytes="),
    wc: contents("-l -w -c -m -L --lines --words --bytes --chars"),
    nl: contents("-b= -w= -s= -v="),
    tac: contents(""),
    cut: contents("-d= -f= -c= -b= -s"),
    sort: contents("-n -r -u -f -h -V -b -s -g -k= -t="),
    uniq,
    diff: contents("-u -q -w -b -B -i -y -s -U= --brief --strip-trailing-cr"),
    cmp: contents("-s -l"),
    file: contents("-b -i --mime --mime-type --mime-encoding"),
    od: contents("-c -b -x -A= -t= -N= -j="),
    hexdump: contents("-C -c -n= -s="),
    // A second operand is a file to write.
    xxd: contents("-p -l= -s= -c= -g=", ({ operands }) => (operands.length < 2 ? operands : undefined)),
    md5sum: contents(""),
    sha256sum: contents(""),
    grep: isReadOnlyGrep,
    egrep: isReadOnlyGrep,
    fgrep: isReadOnlyGrep,
    rg: isReadOnlyRg,
    sed: scripted("-n -E -r", SED_SCRIPT),
    awk: scripted("-F=", AWK_SCRIPT),
    jq: scripted("-r -c -S -e", JQ_FILTER),
    ls: names("-l -a -A -h -1 -R -t -r -S -d -F -p -i -s -n --color=? --all --group-directories-first --time-style="),
    tree: names("-a -d -f -F -i -L= -I= -P= --dirsfirst --noreport"),
    stat: names("-c= --format="),
    du: names("-s -h -a -c -k -m -d= --max-depth="),
    realpath: names(""),
    readlink: names("-f"),
    test: names("-e -f -d -s -r -w -x", ({ operands }) => (operands.length === 1 ? operands : undefined)),
    find,
    svn,
    tr: words("-d -s -c"),
    basename: words(""),
    dirname: words(""),
    which: words("-a", /^[\w.+-]+$/),
    // Any other operand sets the clock.
    date: words("-u -R", /^\+/),
    uname: words("-a -s -r -m"),
    whoami: words(""),
    sleep: words("", /^[\d.]+$/),
    printf: words(""),
    java: version("java", "-version", "--version"),
    javac: version("javac", "-version", "--version"),
    node: version("node", "-v", "--version"),
    python: version("python", "-V", "--version"),
    python3: version("python3", "-V", "--version"),
  } satisfies Record<string, Reader>),
);

/** By each program, the arguments with which it parts a value from its key, or a line from its file's name. */
const RESHAPING: [program: RegExp, argument: RegExp][] = [
  [/^(?:cut|tr|od|xxd|hexdump|cmp|awk|jq)$/, /^/],
  [/^sed$/, /(?<![a-z])s\//],
  [/^(?:[ef]?grep|rg)$/, /^-[^-]*[oh]|^--only-matching/],
  [/^rg$/, /^-[^-]*I/],
  [/^(?:head|tail)$/, /^-[^-]*c|^--bytes/],
  [/^diff$/, /^-[^-]*y/],
  [/^cat$/, /^-[^-]*[ATt]/],
];

export const reshapes = (words: readonly string[]): boolean =>
  RESHAPING.some(([program, argument]) => program.test(words[0] ?? "") && words.some((word) => argument.test(word)));
