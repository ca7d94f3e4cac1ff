import { isCosmic } from "../check/languages.ts";
import { cachedPerFile } from "../check/model/cached.ts";
import { allMethods, declaredName, getEnclosingClass, listSupertypes, withHelpers } from "../check/model/classes.ts";
import { findImports, findPackage } from "../check/model/imports.ts";
import { findLineEnds } from "../check/model/lines.ts";
import { findIndexEntries, findMentions } from "../check/model/search.ts";
import type { Node, SourceFile } from "../check/model/tree.ts";
import { refuseIfTooDeep } from "../check/model/tree.ts";
import { findAssignedVariable, findReads, isRead, traceOrigins } from "../check/model/values.ts";
import { resolveVariable, type Variable } from "../check/model/variables.ts";
import { ENTERPRISE_EVENTS } from "../check/platform/enterprise-events.ts";
import { findSql, locateInCode } from "../check/platform/sql.ts";
import { classifyAccess, namesForm, widen } from "./access.ts";
import { findInSql, isColumnAmong } from "./in-sql.ts";
import type { FieldNames } from "./names.ts";
import { type Access, locateOffset, type Use } from "./use.ts";

/** A constant that holds the key, and that other files can name. */
export interface SharedConstant {
  name: string;
  /** Its class. A script's global has none. */
  owner: string;
  /** Its Java package. */
  home: string | undefined;
  path: string;
}

export interface CodeUses {
  uses: Use[];
  constants: SharedConstant[];
}

/** The uses of a field that a file spells out, in its strings and its SQL. */
export function findSpeltUses(file: SourceFile, { keys, columns }: FieldNames): CodeUses {
  const found: CodeUses = { uses: [], constants: [] };
  const inSql = new Set<Node | undefined>();
  const isName = ([word]: RegExpMatchArray) => keys.has(word.toLowerCase()) || columns.has(word.toLowerCase());
  const literals = findIndexEntries(file, "string")
    .filter(({ node }) => [...node.text.matchAll(/\w+/g)].some(isName))
    .map(({ node }) => refuseIfTooDeep(node));
  // A key or a list of keys that goes straight to a known method is in no SQL, and most do.
  const isSettled = (literal: Node) =>
    /^\W[\w.]+(?:\s*,\s*[\w.]+)*\W$/.test(literal.text) && classifyAccess(literal) !== "other";
  for (const sql of literals.every(isSettled) ? [] : findSql(file)) {
    const isStatement = sql.use === "run" || sql.use === "text";
    // A filter names fields by their keys, and Enterprise's also by their columns.
    const names = isStatement ? columns : new Set([...keys, ...columns]);
    for (const { offset, access } of findInSql(
      sql.text,
      (token) => isColumnAmong(names, token),
      isStatement ? "read" : "filter",
    )) {
      const place = locateInCode(sql, offset);
      inSql.add(place.at.closest("string") ?? place.at);
      found.uses.push(describeUse(place.at, access, place.offset));
    }
  }
  for (const literal of literals) {
    const { text } = literal;
    const word = [...text.matchAll(/\w+/g)].find(([name]) => keys.has(name.toLowerCase()));
    if (!word || inSql.has(literal)) continue;
    // A sentence that mentions the key is no use of it. A path or a list, "entry.qty as q, id", is.
    const isKeyList = /^\W*[\w.]*(?:\s+as)?(?:\s+\w+)?\W*$/i.test(text) || /^[\x20-\x7e]*[,(][\x20-\x7e]*$/.test(text);
    if (isKeyList && !/[\u4e00-\u9fff]/.test(text)) follow(literal, found, { offset: literal.start + word.index });
  }
  return found;
}

/** The uses in one file of another's constant. */
export function findConstantUses(file: SourceFile, constant: SharedConstant): CodeUses {
  const found: CodeUses = { uses: [], constants: [] };
  for (const name of findMentions(file, constant.name)) {
    const reference = name.parent?.as("member")?.name === name ? name.parent : name;
    if (name.kind !== "name" || name.closest("import") || !refersTo(reference, constant)) continue;
    const joined = findSqlAccess(reference);
    if (joined) found.uses.push({ ...describeUse(reference, joined), via: reference.text });
    else follow(reference, found, { via: reference.text });
  }
  return found;
}

function refersTo(reference: Node, { name, owner, home }: SharedConstant): boolean {
  const { file } = reference;
  const imports = findImports(file);
  const receiver = reference.as("member")?.receiver;
  if (resolveVariable(reference) || !isRead(reference)) return false;
  if (receiver && receiver.kind !== "this") {
    if (receiver.text.split(".").at(-1) !== owner) return false;
    // Each module of a Java project may have a class of this name.
    const imported = imports.find(({ alias }) => alias === owner)?.target;
    if (!home || receiver.text.includes(".")) return true;
    if (imported) return imported === `${home}.${owner}`;
    return findPackage(file)?.text === home || imports.some(({ target }) => target === home);
  }
  if (!owner) return imports.some(({ alias }) => alias === name);
  const isImported = imports.some(
    ({ isStatic, target }) => isStatic && (target.endsWith(`.${owner}`) || target.endsWith(`.${owner}.${name}`)),
  );
  return isImported || listSupertypes(getEnclosingClass(reference)).includes(owner);
}

/** Where a constant is joined into SQL, the clause around it says what is done. */
function findSqlAccess(reference: Node): Access | undefined {
  for (const { pieces, starts, text, use } of findSql(reference.file)) {
    const offset = starts[pieces.findIndex(({ node }) => node === reference)];
    const start = use === "run" || use === "text" ? "read" : "filter";
    const [first] = offset === undefined ? [] : findInSql(text, (token) => token.offset === offset, start);
    if (first) return first.access;
  }
  return undefined;
}

/** Records what is done with a value, and goes on to the uses of any variable that it is kept in. */
function follow(first: Node, found: CodeUses, origin: { offset?: number; via?: string }) {
  const seen = new Set<Variable>();
  const pending = [{ value: first, ...origin }];
  for (const { value, offset, via } of pending) {
    if (namesForm(value)) continue;
    const whole = widen(value);
    const loop = whole.wrapped.parent?.as("loop");
    const holder = loop?.source === whole.wrapped ? resolveVariable(loop.element) : findAssignedVariable(whole);
    if (!holder || !loop)
      found.uses.push({ ...describeUse(value, holder ? "define" : classifyAccess(whole), offset), via });
    if (!holder || seen.has(holder)) continue;
    seen.add(holder);
    const { file, text: name } = holder.name;
    // A local that is given one key after another holds this one only until the next.
    const holdsIt = (use: Node) => loop || holder.isField || traceOrigins(use).some((from) => mayCarry(from, whole));
    pending.push(
      ...findReads(holder)
        .filter(holdsIt)
        .map((use) => ({ value: use, via: name })),
    );
    if (holder.isField ? !/\bprivate\b/.test(holder.modifiers) : holder.scope === file.root) {
      found.constants.push({ name, owner: declaredName(holder.scope), home: findPackage(file)?.text, path: file.path });
    }
  }
}

const mayCarry = (origin: Node, value: Node) =>
  origin.kind !== "string" || value.contains(origin) || value.kind !== "string";

function describeUse(at: Node, access: Access, offset = at.start): Use {
  const { file } = at;
  const type = getEnclosingClass(at);
  const method = at.closest("method");
  const events = method ? listEvents(file).filter((event) => withHelpers(event).includes(method)) : [];
  return {
    path: file.path,
    ...locateOffset(file.text, findLineEnds(file), offset),
    access,
    plugin: listSupertypes(type).length > 0 ? declaredName(type) : undefined,
    event: events.map(declaredName).join(", ") || undefined,
    method: declaredName(method) || undefined,
  };
}

const COSMIC_EVENT =
  /^(?:(?:before|after|on)[A-Z]\w+|\w+(?:Transaction|Changed|Click|CallBack)|click|initialize|registerListener|createNewData|setFilter|validate|execute)$/;

/** The methods that the platform calls: those that override another, and those that have an event's name. */
const listEvents = cachedPerFile((file): Node[] =>
  allMethods(file).filter((method) => {
    const name = method.as("method")?.name;
    if (!name) return false;
    if (/@Override\b|\boverride\b/.test(file.text.slice(method.start, name.start))) return true;
    if (!isCosmic(file)) return ENTERPRISE_EVENTS.includes(name.text);
    return COSMIC_EVENT.test(name.text) && listSupertypes(getEnclosingClass(method)).length > 0;
  }),
);
