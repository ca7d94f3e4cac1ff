import { isCosmic } from "../check/languages.ts";
import { cachedPerFile } from "../check/model/cached.ts";
import {
  getDeclaredName,
  getEnclosingClass,
  isMarkedOverride,
  listMethods,
  listSupertypes,
  listWithHelpers,
} from "../check/model/classes.ts";
import { findImports, findPackage, getLastSegment } from "../check/model/imports.ts";
import { findLineEnds } from "../check/model/lines.ts";
import { findIndexEntries, findMentions } from "../check/model/search.ts";
import type { Node, SourceFile } from "../check/model/tree.ts";
import { refuseIfTooDeep } from "../check/model/tree.ts";
import { findAssignedVariable, findReads, isRead, traceOrigins } from "../check/model/values.ts";
import { resolveVariable, type Variable } from "../check/model/variables.ts";
import { ENTERPRISE_EVENTS } from "../check/platform/enterprise-events.ts";
import { findSql, isStatement, locateInCode } from "../check/platform/sql.ts";
import { classifyAccess, isFormName, widenToCarrier } from "./access.ts";
import { findInSql, isColumnAmong } from "./in-sql.ts";
import type { FieldNames } from "./names.ts";
import { type Access, locateOffset, type Use } from "./use.ts";

/** A constant that holds the key, and that other files can name. */
export interface SharedConstant {
  name: string;
  /** Its class. A script's global has none. */
  owner: string;
  /** Its Java package. */
  packageName: string | undefined;
  path: string;
}

export interface CodeUses {
  uses: Use[];
  constants: SharedConstant[];
}

/** The uses of a field that a file spells out, in its strings and its SQL. */
export function findSpeltUses(file: SourceFile, { keys, columns }: FieldNames): CodeUses {
  const found: CodeUses = { uses: [], constants: [] };
  const isFieldName = ([word]: RegExpMatchArray) => keys.has(word.toLowerCase()) || columns.has(word.toLowerCase());
  const literals = findIndexEntries(file, "string")
    .filter(({ node }) => [...node.text.matchAll(/\w+/g)].some(isFieldName))
    .map(({ node }) => refuseIfTooDeep(node));

  const literalsInSql = new Set<Node>();
  // Most keys go straight to a known method, and then the file's SQL need not be worked out.
  const places = literals.every(isPlainKeyUse) ? [] : findPlacesInSql(file, { keys, columns });
  for (const { at, offset, access } of places) {
    literalsInSql.add(at.closest("string") ?? at);
    found.uses.push(describeUse(at, access, offset));
  }

  for (const literal of literals) {
    const word = [...literal.text.matchAll(/\w+/g)].find(([name]) => keys.has(name.toLowerCase()));
    if (!word || literalsInSql.has(literal) || !isKeyList(literal.text)) continue;
    followKey(literal, found, { offset: literal.start + word.index });
  }
  return found;
}

/** Whether a literal is only keys with commas between them, and goes to a method whose meaning is known. */
const isPlainKeyUse = (literal: Node) =>
  /^\W[\w.]+(?:\s*,\s*[\w.]+)*\W$/.test(literal.text) && classifyAccess(literal) !== "other";

/** `"entry.qty as q"` and `"id, sum(qty)"` are lists of keys. A sentence that mentions a key is not. */
function isKeyList(literal: string): boolean {
  if (/[\u4e00-\u9fff]/.test(literal)) return false;
  const isOneKey = /^\W*[\w.]*(?:\s+as)?(?:\s+\w+)?\W*$/i.test(literal);
  return isOneKey || /^[\x20-\x7e]*[,(][\x20-\x7e]*$/.test(literal);
}

function findPlacesInSql(file: SourceFile, { keys, columns }: Pick<FieldNames, "keys" | "columns">) {
  // A filter names fields by their keys, and Enterprise's also by their columns.
  const namesInFilters = new Set([...keys, ...columns]);
  return findSql(file).flatMap((sql) => {
    const names = isStatement(sql) ? columns : namesInFilters;
    const mentions = findInSql(sql.text, (token) => isColumnAmong(names, token), isStatement(sql) ? "read" : "filter");
    return mentions.map(({ offset, access }) => ({ ...locateInCode(sql, offset), access }));
  });
}

/** The uses in one file of another's constant. */
export function findConstantUses(file: SourceFile, constant: SharedConstant): CodeUses {
  const found: CodeUses = { uses: [], constants: [] };
  for (const name of findMentions(file, constant.name)) {
    const reference = name.parent?.as("member")?.name === name ? name.parent : name;
    if (name.kind !== "name" || name.closest("import") || !refersTo(reference, constant)) continue;
    const joined = findSqlAccess(reference);
    if (joined) found.uses.push({ ...describeUse(reference, joined), via: reference.text });
    else followKey(reference, found, { via: reference.text });
  }
  return found;
}

/** Whether a name, or a member such as `Keys.QTY`, stands for the constant. */
function refersTo(reference: Node, constant: SharedConstant): boolean {
  if (resolveVariable(reference) || !isRead(reference)) return false;

  const receiver = reference.as("member")?.receiver;
  if (receiver && receiver.kind !== "this") return namesOwner(receiver, constant);

  const { name, owner } = constant;
  const imports = findImports(reference.file);
  if (!owner) return imports.some(({ alias }) => alias === name);
  const isImported = imports.some(
    ({ isStatic, target }) => isStatic && (target.endsWith(`.${owner}`) || target.endsWith(`.${owner}.${name}`)),
  );
  return isImported || listSupertypes(getEnclosingClass(reference)).includes(owner);
}

/** Whether a receiver is the constant's class. Each module of a Java project may have a class of that name. */
function namesOwner(receiver: Node, { owner, packageName }: SharedConstant): boolean {
  if (getLastSegment(receiver.text) !== owner) return false;
  if (!packageName || receiver.text.includes(".")) return true;

  const imports = findImports(receiver.file);
  const imported = imports.find(({ alias }) => alias === owner)?.target;
  if (imported) return imported === `${packageName}.${owner}`;
  return findPackage(receiver.file)?.text === packageName || imports.some(({ target }) => target === packageName);
}

/** Where a constant is joined into SQL, the clause around it says what is done. */
function findSqlAccess(reference: Node): Access | undefined {
  for (const sql of findSql(reference.file)) {
    const offset = sql.starts[sql.pieces.findIndex(({ node }) => node === reference)];
    if (offset === undefined) continue;

    const [first] = findInSql(sql.text, (token) => token.offset === offset, isStatement(sql) ? "read" : "filter");
    if (first) return first.access;
  }
  return undefined;
}

/** Records what is done with a value, and goes on to the uses of any variable that it is kept in. */
function followKey(first: Node, found: CodeUses, origin: { offset?: number; via?: string }) {
  const seen = new Set<Variable>();
  const pending = [{ value: first, ...origin }];
  for (const { value, offset, via } of pending) {
    if (isFormName(value)) continue;
    const whole = widenToCarrier(value);
    const loop = whole.wrapped.parent?.as("loop");
    const holder = loop?.source === whole.wrapped ? resolveVariable(loop.element) : findAssignedVariable(whole);
    // A list of keys that is only looped over is no use by itself. The uses of the loop's variable are.
    if (!holder || !loop) {
      found.uses.push({ ...describeUse(value, holder ? "define" : classifyAccess(whole), offset), via });
    }

    if (!holder || seen.has(holder)) continue;
    seen.add(holder);

    const { file, text: name } = holder.name;
    // A local that is given one key after another holds this one only until the next.
    const holdsIt = (use: Node) => loop || holder.isField || traceOrigins(use).some((from) => mayCarry(from, whole));
    for (const use of findReads(holder).filter(holdsIt)) pending.push({ value: use, via: name });

    const isShared = holder.isField ? !/\bprivate\b/.test(holder.modifiers) : holder.scope === file.root;
    if (isShared) {
      found.constants.push({
        name,
        owner: getDeclaredName(holder.scope),
        packageName: findPackage(file)?.text,
        path: file.path,
      });
    }
  }
}

/** Only another literal shows that a variable no longer holds the key. */
const mayCarry = (origin: Node, value: Node) =>
  origin.kind !== "string" || value.contains(origin) || value.kind !== "string";

function describeUse(at: Node, access: Access, offset = at.start): Use {
  const { file } = at;
  const type = getEnclosingClass(at);
  const method = at.closest("method");
  const events = (method && mapEventsByMethod(file).get(method)) ?? [];
  return {
    path: file.path,
    ...locateOffset(file.text, findLineEnds(file), offset),
    access,
    plugin: listSupertypes(type).length > 0 ? getDeclaredName(type) : undefined,
    event: events.map(getDeclaredName).join(", ") || undefined,
    method: getDeclaredName(method) || undefined,
  };
}

/** For each method, the events that reach it: itself if it is one, and those that call it, directly or not. */
const mapEventsByMethod = cachedPerFile((file) => {
  const eventsByMethod = new Map<Node, Node[]>();
  for (const event of listEvents(file)) {
    for (const method of listWithHelpers(event)) {
      if (!eventsByMethod.has(method)) eventsByMethod.set(method, []);
      eventsByMethod.get(method)?.push(event);
    }
  }
  return eventsByMethod;
});

const COSMIC_EVENT =
  /^(?:(?:before|after|on)[A-Z]\w+|\w+(?:Transaction|Changed|Click|CallBack)|click|initialize|registerListener|createNewData|setFilter|validate|execute)$/;

/** The methods that the platform calls: those that override another, and those that have an event's name. */
const listEvents = (file: SourceFile): Node[] =>
  listMethods(file).filter((method) => {
    const name = getDeclaredName(method);
    if (!name) return false;
    if (isMarkedOverride(method)) return true;
    if (!isCosmic(file)) return ENTERPRISE_EVENTS.includes(name);
    return COSMIC_EVENT.test(name) && listSupertypes(getEnclosingClass(method)).length > 0;
  });
