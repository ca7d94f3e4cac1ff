import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { type Language, localize, type Phrase } from "./language.ts";
import { readPackageManifest } from "./package.ts";

/** Something that a rule found at one place in a file. */
export interface SourceFinding {
  rule: string;
  severity: "error" | "warning" | "note";
  /** Relative to the project, with forward slashes. */
  path: string;
  /** From 1. */
  line: number;
  column: number;
  message: Phrase;
  fix: Phrase;
}

export interface SarifReport {
  tool: string;
  findings: readonly SourceFinding[];
  unchecked?: readonly { path: string; reason: Phrase }[];
  uncheckedRules?: readonly { rule: string; reason: Phrase }[];
  /** Why each rule exists, by its name. */
  reasons?: ReadonlyMap<string, Phrase>;
}

/** SARIF 2.1.0, which code-scanning services read. What was not checked goes in as the run's notifications. */
export function toSarif(report: SarifReport, language: Language): object {
  const { tool, findings, unchecked = [], uncheckedRules = [], reasons } = report;
  // A single brace would open a placeholder.
  const message = (phrase: Phrase) => ({ text: localize(phrase, language).replace(/[{}]/g, "$&$&") });
  const rules = [...new Map(findings.map((found) => [found.rule, found])).values()];
  const driver = {
    name: tool,
    version: readPackageManifest().version,
    rules: rules.map(({ rule, fix }) => ({
      id: rule,
      shortDescription: message(reasons?.get(rule) ?? rule),
      help: message(fix),
    })),
  };
  const results = findings.map((found) => ({
    ruleId: found.rule,
    level: found.severity,
    message: message(found.message),
    locations: [toLocation(found.path, { startLine: found.line, startColumn: found.column })],
  }));
  const toolExecutionNotifications = [
    ...unchecked.map(({ path, reason }) => ({
      level: "error",
      message: message(reason),
      locations: [toLocation(path)],
    })),
    ...uncheckedRules.map(({ rule, reason }) => ({
      level: "note",
      message: message(reason),
      associatedRule: { id: rule },
    })),
  ];
  const invocations = [{ executionSuccessful: unchecked.length === 0, toolExecutionNotifications }];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", invocations, results }],
  };
}

const toLocation = (path: string, region?: { startLine: number; startColumn: number }) => ({
  physicalLocation: {
    artifactLocation: isAbsolute(path)
      ? { uri: pathToFileURL(path).href }
      : { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
    region,
  },
});
