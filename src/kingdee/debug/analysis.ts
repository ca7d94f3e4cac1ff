import { type Diagnostic, diagnosticReader } from "../build/diagnostics.ts";
import type { Family } from "../subject.ts";
import { createTraceGrouper, type ErrorGroup } from "./groups.ts";
import { copyShortened, unfoldLine } from "./lines.ts";
import type { ProjectCode } from "./own-code.ts";
import { createSignatureMatcher, type SignatureMatch } from "./signatures.ts";
import { createTraceReader } from "./traces.ts";

export interface Analysis {
  /** The one most worth reading first. */
  groups: ErrorGroup[];
  /** Those that explain the first group come first. */
  matches: (SignatureMatch & { explainsRoot: boolean })[];
  /** Errors past the limit of distinct ones. */
  ungrouped: number;
  lines: number;
}

const COMPILER_MESSAGE = /\.java:[[\d]|(?:error|warning|错误|警告) [A-Z]{2,7}\d{3,4}|\t(?:CS|MSB)\d{4}\t|: error :/;
/** The source line, the caret and the details that javac prints below a message. */
const COMPILER_LINES = 12;
const CI_TIMESTAMP = /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*Z?\]? /;

/** Takes a log in pieces of whole lines, and remembers a bounded amount of it. */
export function createLogAnalysis(code: ProjectCode, family: Family | undefined) {
  const groups = createTraceGrouper(code);
  const traces = createTraceReader(groups.add);
  const signatures = createSignatureMatcher(family);
  const compiler = diagnosticReader();
  let line = 1;
  let isLineOpen = false;
  let compilerLines = 0;

  function read(text: string) {
    const isFrame = traces.push(text, line);
    signatures.push(text, line, isFrame);
    if (isFrame) return;
    if (COMPILER_MESSAGE.test(text)) compilerLines = COMPILER_LINES;
    if (compilerLines-- > 0) compiler.push(copyShortened(text.replace(CI_TIMESTAMP, ""), 2000));
  }

  return {
    push(piece: string) {
      const texts = piece.replace(/^\ufeff/, "").split(/\r*\n|\r/);
      const unfinished = texts.pop();
      for (const text of texts) {
        for (const part of unfoldLine(text)) read(part);
        line++;
      }
      if (unfinished) for (const part of unfoldLine(unfinished)) read(part);
      if (piece) isLineOpen = Boolean(unfinished);
    },
    end(): Analysis {
      traces.end();
      const { groups: traced, ungrouped } = groups.end();
      const errors = compiler.diagnostics().filter(({ severity }) => severity === "error");
      // Maven marks every line of its advice as an error.
      const others = traced.filter(({ kind }) => kind !== "logged" || !errors.length);
      const all = [...groupCompilerErrors(errors, code), ...others];
      return { ...rankErrors(all, signatures.end()), ungrouped, lines: line - Number(!isLineOpen) };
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

/** Compiler errors keep their order, since the first often causes the rest. */
function rankErrors(groups: ErrorGroup[], matches: SignatureMatch[]): Pick<Analysis, "groups" | "matches"> {
  const explains = (texts: string[], { signature }: SignatureMatch) =>
    new RegExp(signature.pattern).test(texts.join("\n"));
  const weigh = (group: ErrorGroup) => {
    if (group.kind === "compiler") return { group, weight: 16, count: 0 };
    const isKnown = matches.some((match) => explains([group.rootCause, ...group.wrappers], match));
    const marks = [group.kind === "exception", isKnown, group.firstOwnFrame, group.file];
    return {
      group,
      weight: marks.reduce<number>((sum, mark, at) => sum + (mark ? 2 ** at : 0), 0),
      count: group.count,
    };
  };
  const sorted = groups
    .map(weigh)
    .sort((a, b) => b.weight - a.weight || b.count - a.count)
    .map(({ group }) => group);
  const { rootCause = "", wrappers = [] } = sorted[0] ?? {};
  const depth = (match: SignatureMatch) => (explains([rootCause], match) ? 2 : Number(explains(wrappers, match)));
  return {
    groups: sorted,
    matches: matches
      .toSorted(
        (a, b) => depth(b) - depth(a) || Number(!a.signature.near) - Number(!b.signature.near) || b.count - a.count,
      )
      .map((match) => ({ ...match, explainsRoot: depth(match) > 0 || !sorted.length })),
  };
}
