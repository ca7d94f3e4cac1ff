// A standing yes can cover a prefix, such as `npm test`, with any arguments. That is offered only for programs whose
// first words say what kind of work follows. `rm a` says nothing about `rm a b`, and `sudo` nothing about what comes
// next. So for any other program, a standing yes covers only the exact line.
import { readArguments } from "../../workspace/shell/options.ts";

/** The prefix ends with the subcommand: `git commit -m x` gives `git commit`. */
const BY_SUBCOMMAND = /^(?:npm|pnpm|yarn|bun|ant|make|cargo|go|dotnet|nuget|pip3?|git|svn)$/;
/** The prefix ends with the script: `node t.mjs --fast` gives `node t.mjs`. */
const BY_SCRIPT = /^(?:node|python[\d.]*|py|ruby|php|perl|bash|sh|pwsh|java|npx)$/;
/** The prefix is the program alone: `pytest -k save` gives `pytest`. */
const BY_NAME = /^(?:pytest|vitest|jest|tsc|eslint|biome|ruff|javac|msbuild|xbuild|mcs|csc|mkdir|touch)$/;

/**
 * The prefix holds every goal: `mvn -pl scm clean test` gives `mvn clean test`.
 * `withValue` lists the options whose next word is their value, and so no goal.
 */
const BY_GOALS = [
  { program: /^mvn[wd]?$/, withValue: "-pl --projects -rf --resume-from -f --file -P -T --threads -D" },
  { program: /^gradlew?$/, withValue: "--tests -x --exclude-task -p --project-dir --max-workers --warning-mode" },
];

/** Options before a subcommand that only choose a part of the project, or how much is printed. */
const NEUTRAL_FLAGS = /^(?:-q|-s|--quiet|--silent|--offline|--no-pager|--workspaces|--(?:workspace|filter)=.*)$/;
const NEUTRAL_WITH_VALUE = /^--(?:workspace|filter)$/;

/** These subcommands and goals run whatever follows, or print any file, so they get no prefix. */
const OPEN_ENDED =
  /^(?:exec(?::.*)?|x|dlx|eval|env|node|tool|config|submodule|bisect|rebase|show|diff|log|cat|cat-file|blame)$/;

/** The safe options of `git grep`. They leave out -O, which starts any program, and those that read outside files. */
const GIT_GREP = `-n -i -w -v -l -L -c -h -H -o -q -a -I -E -F -G -P -W -p -z -r -0 -e= -A= -B= -C= -m= --line-number --count
  --ignore-case --word-regexp --invert-match --name-only --files-with-matches --files-without-match --fixed-strings
  --extended-regexp --perl-regexp --only-matching --cached --and --or --not --all-match --heading --break --full-name
  --show-function --function-context --color=? --no-color --max-depth= --max-count= --context=`;

/** The step that a command takes, without its arguments, where a standing yes for that step would be safe. */
export function findPrefix([program = "", ...args]: readonly string[]): string[] | undefined {
  const name = program
    .replace(/^.*[\\/]/, "")
    .replace(/\.(?:exe|cmd|bat)$/i, "")
    .toLowerCase();
  const step = findStep(name, args);
  return step?.every((word) => word !== undefined) ? [program, ...step] : undefined;
}

/** Whether a command takes the same step as a stored prefix, which may have been stored with options in it. */
export function isCoveredBy(prefix: readonly string[], words: readonly string[]): boolean {
  const step = findPrefix(words);
  return step !== undefined && step.join("\0") === (findPrefix(prefix) ?? prefix).join("\0");
}

function findStep(name: string, args: readonly string[]): (string | undefined)[] | undefined {
  if (BY_NAME.test(name)) return [];
  if (BY_SCRIPT.test(name)) {
    const runsPythonModule = name.startsWith("py") && args[0] === "-m";
    return runsPythonModule ? ["-m", asOperand(args[1])] : [asOperand(args[0])];
  }

  const tool = BY_GOALS.find(({ program }) => program.test(name));
  if (tool) return findGoals(args, tool.withValue.split(" "));

  if (!BY_SUBCOMMAND.test(name)) return undefined;
  const [subcommand, ...rest] = skipNeutralOptions(args);
  if (OPEN_ENDED.test(subcommand ?? "")) return undefined;
  if (subcommand === "grep") return readArguments(rest, GIT_GREP) && [subcommand];
  if (subcommand === "run" || subcommand === "run-script") return [subcommand, asOperand(skipNeutralOptions(rest)[0])];
  return [asOperand(subcommand)];
}

/** Every goal counts, so that a yes for `mvn test` is none for `mvn test deploy`. */
function findGoals(args: readonly string[], withValue: string[]): string[] | undefined {
  const goals = args
    .filter((word, index) => !word.startsWith("-") && !withValue.includes(args[index - 1] ?? ""))
    // Gradle's `:scm:test` is the task `test`.
    .map((goal) => goal.replace(/^:(?:.*:)?/, ""));
  return goals.length > 0 && !goals.some((goal) => OPEN_ENDED.test(goal)) ? goals : undefined;
}

function skipNeutralOptions(args: readonly string[]): readonly string[] {
  const [first = ""] = args;
  if (NEUTRAL_WITH_VALUE.test(first)) return skipNeutralOptions(args.slice(2));
  return NEUTRAL_FLAGS.test(first) ? skipNeutralOptions(args.slice(1)) : args;
}

const asOperand = (word = "") => (/^[^-]/.test(word) ? word : undefined);
