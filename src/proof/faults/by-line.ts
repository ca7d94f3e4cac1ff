// Faults for a language with no grammar. No fault can be switched off in it, so each keeps the types as they are.
import { type ChangedLines, isCodeLine } from "./changed-lines.ts";
import { changeNumber, OTHER_OPERATORS, OTHER_STRING, type PlantedFault } from "./fault.ts";

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
/** A fault in an `import` or a `require` would only keep the file from loading. */
const LOADS_CODE = /^\s*(?:import|include|require\w*|use|using|source|load|package|from|\.)[\s(]/i;
const LINES_AROUND_DELETION = 3;
const MAX_LINE_LENGTH = 2000;

const OTHER_WORDS = new Map([
  ["true", "false"],
  ["false", "true"],
  ["-eq", "-ne"],
  ["-ne", "-eq"],
  ["-lt", "-ge"],
  ["-gt", "-le"],
  ["<>", "="],
]);

interface LineRule {
  /** Matched against the line with its strings' contents blanked out. */
  pattern: RegExp;
  replace(found: string, line: string): string | undefined;
}

/** The likeliest to be noticed come first. */
const RULES: LineRule[] = [
  { pattern: /(?<= )(?:[=!]==?|[<>]=|&&|\|\||[-*/%])(?= )/g, replace: (found) => OTHER_OPERATORS.get(found) },
  // In a shell `<` and `>` redirect, and a fault must not write over a file. So they count only inside brackets.
  { pattern: /(?<=\([^()]{1,80} )[<>](?= [^(]*\))/g, replace: (found) => OTHER_OPERATORS.get(found) },
  // Beside a string, a plus joins text, and a minus would not compile.
  { pattern: /(?<=[\w)] ?)\+(?= ?[\w($])/g, replace: (_, line) => (/["']/.test(line) ? undefined : "-") },
  { pattern: /\b(?:true|false)\b|(?<= )(?:-(?:eq|ne|lt|gt)|<>)(?= )/g, replace: (found) => OTHER_WORDS.get(found) },
  // A number, but not one in a name or a redirection such as `$1` or `2>&1`.
  { pattern: /(?<![\w.$&%{-])\d+(?:\.\d+)?(?![\w.>])/g, replace: changeNumber },
  { pattern: /"[^"]+"/g, replace: () => OTHER_STRING },
  { pattern: /'[^']{2,}'/g, replace: () => "'kcode'" },
];

export function plantByLine(source: string, { written, afterDeletion }: ChangedLines): PlantedFault[] {
  const lines = source.split("\n");
  const starts: number[] = [];
  let offset = 0;
  for (const text of lines) {
    starts.push(offset);
    offset += text.length + 1;
  }
  const plantAt = (line: number) => plantInLine(lines[line - 1] ?? "", starts[line - 1] ?? 0, line);

  const faults = [...written].flatMap(plantAt);
  for (const line of afterDeletion) {
    for (let near = line - LINES_AROUND_DELETION; near < line + LINES_AROUND_DELETION; near++) {
      if (!written.has(near)) faults.push(...plantAt(near).map((fault) => ({ ...fault, line })));
    }
  }
  return faults;
}

function plantInLine(text: string, lineStart: number, line: number): PlantedFault[] {
  if (text.length > MAX_LINE_LENGTH || !isCodeLine(text) || LOADS_CODE.test(text)) return [];
  const blanked = text.replace(STRING, (string) => string.slice(0, 1) + "_".repeat(string.length - 2) + string.at(-1));
  const code = blanked.replace(/\s(?:\/\/|#|--)\s.*/s, "");
  return RULES.flatMap(({ pattern, replace }) =>
    [...code.matchAll(pattern)].flatMap(({ 0: found, index }) => {
      const replacement = replace(found, code);
      if (replacement === undefined) return [];
      const end = index + found.length;
      return {
        line,
        functionStart: -1,
        original: text,
        faulty: text.slice(0, index) + replacement + text.slice(end),
        edit: { start: lineStart + index, end: lineStart + end, text: replacement },
      };
    }),
  );
}
