import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../src/core/text.ts";

/** The text of the matching files of each checkout in a folder. A checkout of owner/name is named owner+name. */
export const readPublicProjects = (folder: string, names: RegExp) =>
  readdirSync(folder).map((name) => ({
    repository: name.replace("+", "/"),
    texts: readdirSync(realpathSync(join(folder, name)), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && names.test(entry.name))
      .map((entry) => decodeText(readFileSync(join(entry.parentPath, entry.name)))?.text ?? ""),
  }));

const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\/\/.*|\/\*[\s\S]*?\*\//g;

/** Code without its comments and the contents of its strings. */
export const stripCommentsAndStrings = (code: string) =>
  code.replace(STRING_OR_COMMENT, (part) => (part[0] === "/" ? "" : '""'));

type MemberUse = [type: string, member: string];

/** Each `Type.member` that Java code uses through a type's name or a variable of plain type, or that it overrides. */
export const listUsedMembers = (code: string): MemberUse[] => [...listAccessedMembers(code), ...listOverrides(code)];

/** `DynamicObject[] rows =` gives "DynamicObject", "[]" and "rows". */
const DECLARATION = /\b([A-Z]\w*)(<[^;=()]*>|\[\])? +([a-z]\w*)(?= *[=;:,)])/g;
/** `row ->` and `(a, row) ->` give "row". */
const LAMBDA_PARAMETER = /(\w+)\)? *->/g;
/** `model.getValue(` gives "model", "getValue" and "(". */
const MEMBER_ACCESS = /(?<![\w.])(\w+)\.(\w+)(\s*\()?/g;
const METHODS_OF_EVERY_OBJECT = ["equals", "toString", "getClass", "hashCode"];
const KEYWORDS = ["class", "super", "this"];

function findVariableTypes(code: string): Map<string, string | undefined> {
  const types = new Map<string, string | undefined>();
  for (const [, type, suffix, name = ""] of code.matchAll(DECLARATION)) {
    // A name that is declared with two types says nothing of either.
    const hasOtherType = types.has(name) && types.get(name) !== type;
    types.set(name, suffix === "[]" || hasOtherType ? undefined : type);
  }
  for (const [, name = ""] of code.matchAll(LAMBDA_PARAMETER)) types.delete(name);
  return types;
}

function listAccessedMembers(code: string): MemberUse[] {
  const variableTypes = findVariableTypes(code);
  const uses: MemberUse[] = [];
  for (const [, receiver = "", member = "", bracket] of code.matchAll(MEMBER_ACCESS)) {
    const isCall = bracket !== undefined;
    const ignored = isCall ? METHODS_OF_EVERY_OBJECT : KEYWORDS;
    if (ignored.includes(member)) continue;

    const variableType = isCall ? variableTypes.get(receiver) : undefined;
    const type = /^[A-Z]/.test(receiver) ? receiver : variableType;
    if (type) uses.push([type, member]);
  }
  return uses;
}

/** Only in a file with one class is it plain whose methods are overridden. An anonymous class counts as another. */
function listOverrides(code: string): MemberUse[] {
  const base = /class \w+ +(?:extends|implements) +(\w+)\s*\{/.exec(code)?.[1];
  const classCount = code.match(/\bclass \w|new \w+(?:<.*>)?\(\)\s*\{/g)?.length;
  if (!base || classCount !== 1) return [];
  return [...code.matchAll(/@Override[^(]*?(\w+)\s*\(/g)].map(([, member = ""]) => [base, member]);
}
