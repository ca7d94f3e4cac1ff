// Feeds each line of a log to the readers of traces, known errors and compiler messages, and ranks what they found.
import { joinPatterns } from "../../core/patterns.ts";
import { createDiagnosticReader, type Diagnostic } from "../build/diagnostics.ts";
import type { Family } from "../product.ts";
import { createTraceGrouper, type ErrorGroup } from "./groups.ts";
import { copyShortened, unfoldLine } from "./lines.ts";
import type { ProjectCode } from "./own-code.ts";
import { createSignatureMatcher, type SignatureMatch } from "./signatures.ts";
import { createTraceReader } from "./traces.ts";

export interface Analysis {
  /** The error most worth reading comes first. */
  groups: ErrorGroup[];
  /** The known errors that were seen. Those that explain the first group come first. */
  matches: (SignatureMatch & { explainsRoot: boolean })[];
  /** How many errors were left out because there were too many distinct ones. */
  ungrouped: number;
  lines: number;
}

const COMPILER_MESSAGE = joinPatterns([
  // javac and Maven: "A.java:12: error" and "A.java:[12,5]".
  /\.java:[[\d]/,
  // csc and MSBuild: "error CS0103" and "a.csproj : error : ...".
  /(?:error|warning|错误|警告) [A-Z]{2,7}\d{3,4}/,
  /: error :/,
  // A row copied from Visual Studio's error list, which has tabs around the code.
  /\t(?:CS|MSB)\d{4}\t/,
]);
/** The source line, the caret and the details that javac prints below a message. */
const COMPILER_LINES = 12;
/** What a CI server puts before each line, such as "[2025-06-29T23:11:59.898Z] ". */
const CI_TIMESTAMP = /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*Z?\]? /;

/** Takes a log in pieces of whole lines, and remembers a bounded amount of it. */
export function createLogAnalysis(code: ProjectCode, family: Family | undefined) {
  const groups = createTraceGrouper(code);
  const traces = createTraceReader(groups.add);
  const signatures = createSignatureMatcher(family);
  const compiler = createDiagnosticReader();
  let line = 1;
  let isLineOpen = false;
  let compilerLines = 0;

  function read(text: string) {
    const isFrame = traces.push(text, line);
    signatures.push(text, line, isFrame);
    if (isFrame) return;
    if (COMPILER_MESSAGE.test(text)) compilerLines = COMPILER_LINES;
    if (compilerLines > 0) {
      compilerLines--;
      compiler.push(copyShortened(text.replace(CI_TIMESTAMP, ""), 2000));
    }
  }

  return {
    push(piece: string) {
      const texts = piece.replace(/^\ufeff/, "").split(/\r*\n|\r/);
      const unfinished = texts.pop();
      for (const text of texts) {
        for (const part of unfoldLine(text)) read(part);
        line++;
      }
      if (unfinished) {
        for (const part of unfoldLine(unfinished)) read(part);
      }
      if (piece) isLineOpen = Boolean(unfinished);
    },
    end(): Analysis {
      traces.end();
      const { groups: traced, ungrouped } = groups.end();
      const errors = compiler.diagnostics().filter(({ severity }) => severity === "error");
      // Maven marks every line of its advice as an error.
      const others = traced.filter(({ kind }) => kind !== "logged" || !errors.length);
      const all = [...groupCompilerErrors(errors, code), ...others];
      const lines = isLineOpen ? line : line - 1;
      return { ...rankErrors(all, signatures.end()), ungrouped, lines };
    },
  };
}

function groupCompilerErrors(errors: Diagnostic[], code: ProjectCode): ErrorGroup[] {
  const alike = new Map<string, ErrorGroup>();
  for (const { path, line, code: number, message } of errors) {
    const rootCause = number ? `${number}: ${message}` : message;
    const file = path && code.findFile(path);
    const firstOwnFrame = line ? `${path}:${line}` : undefined;
    const group = alike.get(rootCause) ?? {
      kind: "compiler",
      rootCause,
      wrappers: [],
      firstOwnFrame,
      file,
      line,
      count: 0,
    };
    group.count++;
    alike.set(rootCause, group);
  }
  return [...alike.values()];
}

function rankErrors(groups: ErrorGroup[], matches: SignatureMatch[]): Pick<Analysis, "groups" | "matches"> {
  // Compiler errors come first and keep their order, since the first often causes the rest.
  const compilerErrors = groups.filter(({ kind }) => kind === "compiler");
  const traced = groups
    .filter(({ kind }) => kind !== "compiler")
    .map((group) => ({ group, weight: weighGroup(group, matches) }))
    .sort((a, b) => b.weight - a.weight || b.group.count - a.group.count)
    .map(({ group }) => group);
  const ranked = [...compilerErrors, ...traced];

  const [first] = ranked;
  const rankedMatches = matches
    .map((match) => ({ match, relevance: rateRelevance(match, first), isSpecific: match.signature.near ? 1 : 0 }))
    .sort((a, b) => b.relevance - a.relevance || b.isSpecific - a.isSpecific || b.match.count - a.match.count)
    .map(({ match, relevance }) => ({ ...match, explainsRoot: relevance > 0 || !first }));
  return { groups: ranked, matches: rankedMatches };
}

/** Each sign outweighs all the later ones together: a frame in a project file beats a known exception elsewhere. */
function weighGroup(group: ErrorGroup, matches: SignatureMatch[]): number {
  const isKnown = matches.some((match) => explains(match, [group.rootCause, ...group.wrappers]));
  let weight = 0;
  if (group.file) weight += 8;
  if (group.firstOwnFrame) weight += 4;
  if (isKnown) weight += 2;
  if (group.kind === "exception") weight += 1;
  return weight;
}

/** A known error says most where it matches the root cause, and less where it matches an exception around that. */
function rateRelevance(match: SignatureMatch, group: ErrorGroup | undefined): number {
  if (!group) return 0;
  if (explains(match, [group.rootCause])) return 2;
  return explains(match, group.wrappers) ? 1 : 0;
}

const explains = ({ signature }: SignatureMatch, texts: string[]) =>
  new RegExp(signature.pattern).test(texts.join("\n"));
