// The programs that can be proved to only read, each with the options that keep it so. Any other option means asking.
import { isBatchFile } from "../platform.ts";
import { findProgram } from "../programs.ts";
import { type ProgramArguments, readArguments } from "./options.ts";
import { allPass, mayList, mayRead } from "./reach.ts";
import { isReadOnlyGrep, isReadOnlyRg, RG_ALONE } from "./searches.ts";
import type { ShellContext } from "./step.ts";

/** Whether a call of one program, with these arguments, only reads. */
type Reader = (args: readonly string[], context: ShellContext, piped?: boolean) => Promise<boolean>;

/** The words to run, beginning with the program's full path, where the call only reads. */
export async function proveReader(name: string, args: readonly string[], context: ShellContext, piped = false) {
  if (!(await READERS.get(name)?.(args, context, piped))) return undefined;
  // Models reach for rg whether or not it is installed, and kcode has one.
  if (name === "rg") return [(await import("@vscode/ripgrep")).rgPath, ...RG_ALONE, ...args];
  const file = await findProgram(name, context.project);
  return file && !isBatchFile(file) ? [file, ...args] : undefined;
}

/** Picks the operands that are paths, or gives undefined where the call is not safe. */
type PickPaths = (read: ProgramArguments) => string[] | undefined;

function createReader(
  isAllowed: typeof mayRead,
  options: string,
  pickPaths: PickPaths = ({ operands }) => operands,
): Reader {
  return async (args, context) => {
    const read = readArguments(args, options);
    const paths = read && pickPaths(read);
    if (!read || !paths) return false;
    return allPass([...paths, ...read.lateValues], (path) => isAllowed(path, context));
  };
}

// Each of these three takes the program's safe options, in the notation of `readArguments`.
const showsContents = (options: string, pickPaths?: PickPaths) => createReader(mayRead, options, pickPaths);
const showsNames = (options: string, pickPaths?: PickPaths) => createReader(mayList, options, pickPaths);
const opensNoFile = (options: string, operand = /^/) =>
  showsNames(options, ({ operands }) => (operands.every((word) => operand.test(word)) ? [] : undefined));

// sed may print or delete lines, and substitute without the flags that write or execute: `10,20p` or `s/a/b/g`.
const PATTERN = String.raw`(?:[^/\\[\n]|\\[^\n])*`;
const ADDRESS = String.raw`(?:\d+|\$|/${PATTERN}/)`;
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?)?(?:[pdq=]|s/${PATTERN}/[^/\\\n]*/[gip]*)`;
const SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; ?${SED_COMMAND})*$`);

/** awk may choose lines by number or by a pattern, and print fields: `NR>1 {print $2}`. */
const AWK_SCRIPT = /^(?:\/[^/\\[\n]*\/|(?:NR|NF|[\d <>=!&|,])*) ?(?:\{ ?print(?:NR|NF|[$\d ,]|"[\w :|-]*")*\})?$/;
/** jq may follow paths, as in `.scripts | keys`. Other functions could read the environment or another file. */
const JQ_FILTER = /^(?:\.(?:[a-z_]\w*\b)?|\[\d*\]|"[\w@/. -]*"|keys\b|length\b|[ |,?])+$/i;

/** The first operand is a script, and the rest are files. */
const runsScript = (known: string, safe: RegExp) =>
  showsContents(known, ({ operands: [script = "", ...files] }) => (safe.test(script) ? files : undefined));

/**
 * A call that only prints the program's version. Maven, Gradle, npm and dotnet are not listed, and a version manager's
 * shim is refused, because those obey the project's own settings even for this.
 */
const printsVersion =
  (program: string, ...flags: string[]): Reader =>
  async (args, { project }) =>
    flags.includes(args.join(" ")) &&
    !/[\\/](?:shims|\.?volta)[\\/]/i.test((await findProgram(program, project)) ?? "");

const FIND_FLAGS = /^(?:[!()]|-(?:print0?|o|or|a|and|not|empty|prune|ls|depth|quit))$/;
const FIND_TESTS = /^-(?:i?name|i?path|i?regex|type|maxdepth|mindepth|size|mtime|mmin|printf)$/;

async function find(args: readonly string[], context: ShellContext): Promise<boolean> {
  const firstTest = args.findIndex((word) => /^[-!(]/.test(word));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  for (let index = roots.length; index < args.length; index++) {
    if (FIND_TESTS.test(args[index] ?? "")) index++;
    else if (!FIND_FLAGS.test(args[index] ?? "")) return false;
  }
  return allPass(roots, (root) => mayList(root, context));
}

// A second operand is a file to write, and to BSD uniq so is an option that comes after the first.
const uniqOptions = showsContents("-c -d -u -i");
const uniq: Reader = async (args, context) =>
  args.slice(0, -1).every((word) => /^-\w/.test(word)) && uniqOptions(args, context);

// A URL or a revision would make it contact the server.
const localOnly = ({ operands }: ProgramArguments) =>
  operands.some((word) => /[:^@]/.test(word)) ? undefined : operands;
const svnState = showsNames("-q -v --quiet --verbose --xml --no-ignore", localOnly);
const svn: Reader = async ([subcommand = "", ...args], context) =>
  ["status", "st", "info"].includes(subcommand) && svnState(args, context);

export const READERS = new Map<string, Reader>(
  Object.entries({
    cat: showsContents("-n -b -s -A -E -T -v -e -t"),
    head: showsContents("-0 -n= -c= -q -v --lines= --bytes="),
    tail: showsContents("-0 -n= -c= -q -v --lines= --bytes="),
    wc: showsContents("-l -w -c -m -L --lines --words --bytes --chars"),
    nl: showsContents("-b= -w= -s= -v="),
    tac: showsContents(""),
    cut: showsContents("-d= -f= -c= -b= -s"),
    sort: showsContents("-n -r -u -f -h -V -b -s -g -k= -t="),
    uniq,
    diff: showsContents("-u -q -w -b -B -i -y -s -U= --brief --strip-trailing-cr"),
    cmp: showsContents("-s -l"),
    file: showsContents("-b -i --mime --mime-type --mime-encoding"),
    od: showsContents("-c -b -x -A= -t= -N= -j="),
    hexdump: showsContents("-C -c -n= -s="),
    // A second operand is a file to write.
    xxd: showsContents("-p -l= -s= -c= -g=", ({ operands }) => (operands.length < 2 ? operands : undefined)),
    md5sum: showsContents(""),
    sha256sum: showsContents(""),
    grep: isReadOnlyGrep,
    egrep: isReadOnlyGrep,
    fgrep: isReadOnlyGrep,
    rg: isReadOnlyRg,
    sed: runsScript("-n -E -r", SED_SCRIPT),
    awk: runsScript("-F=", AWK_SCRIPT),
    jq: runsScript("-r -c -S -e", JQ_FILTER),
    ls: showsNames(
      "-l -a -A -h -1 -R -t -r -S -d -F -p -i -s -n --color=? --all --group-directories-first --time-style=",
    ),
    tree: showsNames("-a -d -f -F -i -L= -I= -P= --dirsfirst --noreport"),
    stat: showsNames("-c= --format="),
    du: showsNames("-s -h -a -c -k -m -d= --max-depth="),
    realpath: showsNames(""),
    readlink: showsNames("-f"),
    test: showsNames("-e -f -d -s -r -w -x", ({ operands }) => (operands.length === 1 ? operands : undefined)),
    find,
    svn,
    tr: opensNoFile("-d -s -c"),
    basename: opensNoFile(""),
    dirname: opensNoFile(""),
    which: opensNoFile("-a", /^[\w.+-]+$/),
    // Any other operand sets the clock.
    date: opensNoFile("-u -R", /^\+/),
    uname: opensNoFile("-a -s -r -m"),
    whoami: opensNoFile(""),
    sleep: opensNoFile("", /^[\d.]+$/),
    printf: opensNoFile(""),
    java: printsVersion("java", "-version", "--version"),
    javac: printsVersion("javac", "-version", "--version"),
    node: printsVersion("node", "-v", "--version"),
    python: printsVersion("python", "-V", "--version"),
    python3: printsVersion("python3", "-V", "--version"),
  } satisfies Record<string, Reader>),
);

/**
 * The arguments with which each program parts a value from its key, or a line from its file's name. A password is masked
 * by those, so `cut -d= -f2 db.properties` would print it bare.
 */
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
