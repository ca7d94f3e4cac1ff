// Claude Code's permission rules, such as `Bash(git push:*)` or `Read(./customers/**)`.

import { join, parse, resolve } from "node:path";
import ignore from "ignore";
import { isInside, toProjectPath } from "../paths.ts";
import { matchesWildcard } from "../wildcard.ts";
import {
  EXTERNAL_DIRECTORY,
  findFixedPart,
  matchesCommand,
  type PathPattern,
  type PermissionAction,
  type PermissionRule,
} from "./rules.ts";
import { TOOL_NAMES } from "./tool-names.ts";

/** Where each kind of path starts. */
export interface PathAnchors {
  /** The settings file. */
  source: string;
  /** For `/path`. */
  base: string;
  /** For `path` and `./path`. */
  current: string;
  /** For `~/path`. */
  user: string;
}

/** `Tool` or `Tool(what it covers)`. */
const RULE = /^([\w*.-]+)(?:\((.*)\))?$/s;
/** `mcp__server` or `mcp__server__tool`. */
const MCP_TOOL = /^mcp__(.+?)(?:__(.+))?$/;
/** A backslash that parts Windows folders, as in `src\main`. One before a sign such as `[` escapes it. */
const WINDOWS_SEPARATOR = /\\(?=[\p{L}\p{N}.]|\*\*)/gu;

/** Gives no rule where the text is malformed, or is about a tool that kcode does not have. */
export function parseClaudeRule(text: string, action: PermissionAction, anchors: PathAnchors): PermissionRule[] {
  const [, name = "", given = "*"] = RULE.exec(text.trim()) ?? [];
  const [, server, serverTool = "*"] = MCP_TOOL.exec(name) ?? [];
  const tool = server ? `mcp__${server}__${serverTool}` : findRuleName(name);
  // Claude Code takes a wildcard for the tool's name only in a `deny` or an `ask`.
  if (!tool || (action === "allow" && (server ?? tool).includes("*"))) return [];

  const rule = { tool, action, text, source: anchors.source };
  if (given === "*" || given === "") return [rule];

  if (tool === "bash") {
    const pattern = given.replace(/ ?:\*$/, " *");
    // PowerShell ignores case.
    const fold = (words: string) => (name === "PowerShell" ? words.toLowerCase() : words);
    return [{ ...rule, covers: (command) => matchesCommand(fold(pattern), fold(command)) }];
  }
  if (tool === "webfetch") {
    if (!given.startsWith("domain:")) return [];
    return [{ ...rule, covers: (url) => matchesDomain(given.slice("domain:".length), url) }];
  }
  if (!["read", "edit", "grep", "glob"].includes(tool)) {
    const pattern = given.replace(/:\*$/, "*").toLowerCase();
    return [{ ...rule, covers: (subject) => matchesWildcard(pattern, subject.toLowerCase()) }];
  }

  // Claude Code heeds a path only in Read and Edit. In the others a restriction still holds, since it was surely meant.
  if (action === "allow" && name !== "Read" && name !== "Edit") return [];
  const forPath = { ...rule, ...parseClaudePath(given, action, anchors) };
  if (tool === "edit") return [forPath];
  // Reading inside the project needs no yes, so an allowance to read matters only outside it.
  return [{ ...forPath, tool: action === "allow" ? EXTERNAL_DIRECTORY : "read" }];
}

const findRuleName = (claudeName: string) =>
  claudeName === "*" ? "*" : TOOL_NAMES.find(({ claude }) => claude.includes(claudeName))?.rule;

export function parseClaudePath(given: string, action: PermissionAction, anchors: PathAnchors): PathPattern {
  const { folder, pattern } = findAnchor(given.replace(WINDOWS_SEPARATOR, "/"), action, anchors);
  // A restriction ignores case, as the disks of Windows and macOS do.
  const matcher = ignore({ ignorecase: action !== "allow", allowRelativePaths: true }).add(pattern);
  const fixedName = findFixedName(pattern).toUpperCase();

  return {
    root: resolve(join(folder, findFixedPart(pattern))),
    covers(path) {
      // A search holds each of its files against every rule, and this rules out nearly all of them cheaply.
      if (!path.toUpperCase().includes(fixedName)) return false;

      const start = folder === "/" ? parse(path).root : folder;
      if (!isInside(start, path)) return false;
      const relative = toProjectPath(start, path);
      return relative !== "" && matcher.ignores(relative);
    },
  };
}

/** The longest run of letters and digits that every match must have: `customers` for `/data/customers/*.csv`. */
function findFixedName(pattern: string): string {
  // After a bracket, a backslash or a line break, a letter may stand for something other than itself.
  const plainStart = pattern.replace(/[[\\\r\n].*/s, "");
  const names = plainStart.match(/[\p{L}\p{N}]+/gu) ?? [];
  return names.toSorted((a, b) => b.length - a.length)[0] ?? "";
}

/** The folder that a path starts from, and the rest as a line of a .gitignore in that folder. */
function findAnchor(given: string, action: PermissionAction, { base, current, user }: PathAnchors) {
  // A drive is written as `D:/sdk`, `//D:/sdk` or `//d/sdk`.
  const [, drive, onDrive = ""] = /^(?:\/\/)?([a-z]):(\/.*)$/i.exec(given) ?? /^\/\/([a-z])(\/.*)$/i.exec(given) ?? [];
  if (drive && process.platform === "win32") return { folder: `${drive}:\\`, pattern: onDrive };
  if (given.startsWith("//")) return { folder: "/", pattern: given.slice(1) };
  if (given.startsWith("~/")) return { folder: user, pattern: given.slice(1) };
  if (given.startsWith("/")) return { folder: base, pattern: given };

  const [, up = "", rest = ""] = /^(?:\.\/)?((?:\.\.\/)*)(.*)$/s.exec(given) ?? [];
  if (up) return { folder: resolve(current, up), pattern: `/${rest}` };
  // In a restriction, `secrets/**` covers a folder of that name at any depth.
  const isAnywhere = action !== "allow" && /^[^/]+\/\*\*$/.test(rest);
  return { folder: current, pattern: isAnywhere ? `**/${rest}` : rest.replace(/^[#!]/, "\\$&") };
}

/** A leading `*.` stands for any subdomain. Any other `*` stays between two dots. */
export function matchesDomain(pattern: string, url: string): boolean {
  if (pattern === "*") return true;
  if (!URL.canParse(url)) return false;
  const split = (name: string) => name.toLowerCase().replace(/\.$/, "").split(".");
  const wanted = split(pattern);
  const labels = split(new URL(url).hostname);
  const compared = wanted[0] === "*" ? labels.slice(-wanted.length) : labels;
  return compared.length === wanted.length && wanted.every((part, at) => matchesWildcard(part, compared[at] ?? ""));
}
