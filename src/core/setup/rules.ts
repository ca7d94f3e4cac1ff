// Permission rules in one form, whether they were written for Claude Code or for OpenCode.
import { matchesWildcard } from "../wildcard.ts";

/** The strictest first. `usual` takes an allowance back, and leaves the call to kcode's own questions. */
const ACTIONS = ["deny", "ask", "usual", "allow"] as const;
export type PermissionAction = (typeof ACTIONS)[number];

/** OpenCode's name for the rules about paths outside the project. */
export const EXTERNAL_DIRECTORY = "external_directory";

export interface PermissionRule {
  /** A tool as OpenCode names it, such as `read`, `edit`, `bash` or `webfetch`. It may hold wildcards. */
  tool: string;
  action: PermissionAction;
  /** The rule as it was written, and its file. */
  text: string;
  source: string;
  /** The subject is an absolute path, a command, a URL or a name. A rule without this covers every call. */
  covers?(subject: string): boolean;
  /** For a path rule, the file or folder that holds everything it covers. */
  root?: string;
}

export type PathPattern = Required<Pick<PermissionRule, "covers" | "root">>;

/** One file's rules, of which the last that matches decides. */
export interface RuleList {
  rules: PermissionRule[];
  /** Until a file is trusted, its allowances are only exceptions to its own denials. */
  trusted: boolean;
}

/** The permission rules of all files. The strictest file decides, so no file can lift another's denial. */
export class PermissionRules {
  readonly lists: readonly RuleList[];

  constructor(lists: readonly RuleList[]) {
    this.lists = lists;
  }

  /** The rule that holds for a call, if any does. */
  decide(tool: string, subject: string): PermissionRule | undefined {
    const decisions: PermissionRule[] = [];
    for (const { rules, trusted } of this.lists) {
      const rule = rules.findLast((candidate) => appliesTo(candidate, tool, subject));
      const isUntrustedAllowance = !trusted && rule?.action === "allow";
      if (rule && !isUntrustedAllowance) decisions.push(rule);
    }
    return pickStrictest(decisions);
  }

  /** The rules that deny or ask about some use of a tool. */
  listRestrictions(tool: string): PermissionRule[] {
    return this.lists
      .flatMap(({ rules }) => rules)
      .filter((rule) => isRestriction(rule) && matchesWildcard(rule.tool, tool));
  }

  /** Whether everything in a folder is denied, with no exception. */
  deniesFolder(tool: string, folder: string): boolean {
    // No rule names this file, so only a rule for the whole folder covers it.
    const anyFile = `${folder}/\u0001`;
    return this.lists.some(({ rules }) => {
      const at = rules.findLastIndex((rule) => rule.action === "deny" && appliesTo(rule, tool, anyFile));
      const isException = (rule: PermissionRule) => rule.action !== "deny" && matchesWildcard(rule.tool, tool);
      return at >= 0 && !rules.slice(at).some(isException);
    });
  }
}

export const appliesTo = (rule: PermissionRule, tool: string, subject: string): boolean =>
  matchesWildcard(rule.tool, tool) && (rule.covers?.(subject) ?? true);

export const isRestriction = ({ action }: PermissionRule): boolean => action === "deny" || action === "ask";

export function pickStrictest(rules: readonly (PermissionRule | undefined)[]): PermissionRule | undefined {
  for (const action of ACTIONS) {
    const rule = rules.find((candidate) => candidate?.action === action);
    if (rule) return rule;
  }
  return undefined;
}

/** `git diff *` covers a bare `git diff` too. */
export const matchesCommand = (pattern: string, command: string): boolean =>
  matchesWildcard(pattern, command) || (pattern.endsWith(" *") && matchesWildcard(pattern.slice(0, -2), command));

/** The part of a path pattern before its first wildcard: `a/b` for `a/b/*.txt`. */
export const findFixedPart = (pattern: string): string => pattern.replace(/[^/]*[*?[{].*$/s, "");
