/** One message of a compiler or a build tool. */
export interface Diagnostic {
  severity: "error" | "warning";
  /** As the tool printed it. */
  path?: string;
  line?: number;
  column?: number;
  /** Such as CS0246. */
  code?: string;
  message: string;
  /** The project file that MSBuild was building; a relative `path` starts from its folder. */
  project?: string;
}

export function parseDiagnostics(output: string): Diagnostic[] {
  const reader = createDiagnosticReader();
  for (const line of output.split(/\r?\n/)) reader.push(line);
  return reader.diagnostics();
}

const MAX_LINE_LENGTH = 2000;
const MAX_OF_A_SEVERITY = 1000;
const MAX_DETAILS = 8;

const SEVERITY = "(?<severity>error|warning|错误|警告|錯誤)";
const FORMATS = [
  // javac: src/A.java:12: 错误: 找不到符号
  `^(?<path>.+?\\.java):(?<line>\\d+): ?${SEVERITY} ?[:：] ?(?<message>.*)`,
  // Maven: [ERROR] /C:/src/A.java:[12,5] cannot find symbol
  `^\\[${SEVERITY}\\] (?<path>.+?\\.java):\\[(?<line>\\d+)(?:,(?<column>\\d+))?\\] ?(?:(?:error|错误) ?: ?)?(?<message>.*)`,
  // csc, mcs and MSBuild: 1>A.cs(12,5): error CS0246: … [C:\A.csproj]
  `^(?:\\d+>)?(?<path>.+?)\\((?<line>\\d+)(?:,(?<column>\\d+))?[\\d,-]*\\) ?: (?:fatal )?${SEVERITY} ?(?<code>[A-Z]+\\d+)? ?[:：] ?(?<message>.*)`,
  // A row copied from Visual Studio's error list: severity, code, message, project, file and line, with tabs.
  `^${SEVERITY}[^\\t]*\\t(?<code>[A-Z]+\\d+)\\t(?<message>[^\\t]*)\\t[^\\t]*\\t(?<path>[^\\t]+)\\t(?<line>\\d+)`,
  // csc and MSBuild with no position: CSC : error CS0006: …
  `^(?:\\d+>)?(?:(?:(?<path>.+?\\.[\\w-]+)|\\w+) ?: +)?${SEVERITY} (?<code>[A-Z]+\\d+)? ?[:：] ?(?<message>.*)`,
].map((source) => new RegExp(source, "i"));

/** What javac adds under a message: the symbol, where it was sought, the candidates, the types that clash. */
const JAVAC_DETAIL =
  /^(?:\[\w+\])?\s+((?:symbol|location|required|found|reason|符号|位置|需要|找到|原因) ?[:：].*|(?:method|constructor|方法|构造器) .*|\(.*\))$/;

/** MSBuild ends a message with its project: "… [C:\A.csproj]" or "… [C:\A.csproj::TargetFramework=net48]". */
const PROJECT_SUFFIX = / \[([^[\]]+?proj)(?:::[^[\]]*)?\]$/;

/** A Java message whose further lines may still follow: the source line, a caret under the fault, and details. */
interface OpenMessage {
  diagnostic: Diagnostic;
  indent: number;
  linesRead: number;
  detailsRead: number;
}

/** Reads javac, Maven, csc, mcs and MSBuild messages, in English or Chinese, a line at a time and in bounded memory. */
export function createDiagnosticReader() {
  const found = { error: [] as Diagnostic[], warning: [] as Diagnostic[] };
  let open: OpenMessage | undefined;

  return {
    push(wholeLine: string) {
      const line = wholeLine.slice(0, MAX_LINE_LENGTH).trimEnd();
      const diagnostic = parseLine(line.trimStart());
      if (!diagnostic) {
        if (open && !continueMessage(open, line)) open = undefined;
        return;
      }

      const kept = found[diagnostic.severity];
      if (kept.length < MAX_OF_A_SEVERITY) kept.push(diagnostic);

      const indent = line.length - line.trimStart().length;
      open = diagnostic.path?.endsWith(".java") ? { diagnostic, indent, linesRead: 0, detailsRead: 0 } : undefined;
    },
    diagnostics: () => removeRepeatedDiagnostics([...found.error, ...found.warning]),
  };
}

/** Adds a line to the open message. Returns false if the line is no part of it. */
function continueMessage(open: OpenMessage, line: string): boolean {
  const { diagnostic } = open;
  open.linesRead++;

  // javac first repeats the source line, which may look like anything.
  if (open.linesRead === 1 && diagnostic.column === undefined) return true;

  if (line.trim() === "^") {
    diagnostic.column = line.indexOf("^") - open.indent + 1;
    return true;
  }

  const detail = line.match(JAVAC_DETAIL)?.[1];
  if (!detail || open.detailsRead >= MAX_DETAILS) return false;
  open.detailsRead++;
  diagnostic.message = `${diagnostic.message.replace(/;$/, "")}; ${detail.replace(/\s+/g, " ")}`;
  return true;
}

/** Every build tool repeats the messages in its summary, sometimes without their details. */
export function removeRepeatedDiagnostics(all: Diagnostic[]): Diagnostic[] {
  const distinct = new Map<string, Diagnostic>();
  for (const diagnostic of all) {
    const { path, line, column, message } = diagnostic;
    const key = [path, line, column, message.split(";")[0]].join("\n");
    if (message.length > (distinct.get(key)?.message.length ?? -1)) distinct.set(key, diagnostic);
  }
  return [...distinct.values()];
}

function parseLine(text: string): Diagnostic | undefined {
  if (!/error|warning|错误|警告|錯誤/i.test(text)) return undefined;
  const groups = FORMATS.map((format) => text.match(format)?.groups).find(Boolean);
  // Anything may print the word "error"; a compiler adds a file or a code.
  if (!groups?.path && !groups?.code) return undefined;

  const { severity = "", path, line, column, code, message = "" } = groups;
  const project = message.match(PROJECT_SUFFIX);
  return {
    severity: /warning|警告/i.test(severity) ? "warning" : "error",
    // Maven writes a Windows path as /C:/src/A.java.
    path: path?.replace(/^\/(?=[a-z]:)/i, ""),
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
    code,
    message: message.slice(0, project?.index).trim(),
    project: project?.[1],
  };
}
