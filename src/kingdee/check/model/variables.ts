import { cached, cachedPerFile } from "./cached.ts";
import { asCall, findReceivingCall, isThis } from "./calls.ts";
import {
  findClass,
  findMemberAt,
  getDeclaredName,
  getEnclosingBody,
  getEnclosingClass,
  listSupertypes,
} from "./classes.ts";
import type { Within } from "./search.ts";
import {
  ANY_NAME,
  findIndexEntries,
  findMentions,
  findNodes,
  findWordOffsets,
  selectOffsets,
  withinAny,
  withinKinds,
} from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";

/** A field, local or parameter. `resolveVariable` gives the same object for each of its uses. */
export interface Variable {
  /** Its name where it is declared. In Python that is where it is first given a value. */
  name: Node;
  /** The block, loop, method or class in which it can be used. */
  scope: Node;
  /** Its type as the code writes it. `var` and Python give none. */
  type?: string;
  /** All that is written before its type. */
  modifiers: string;
  isField: boolean;
  /** The collection that it runs over, in a for-each or as a lambda's parameter. */
  collection?: Node;
}

/** The variable that a name, `this.name` or `Class.name` stands for. */
export function resolveVariable(value: Node | undefined): Variable | undefined {
  const use = value?.bare;
  const member = use?.as("member");
  const owner = member && findOwner(member.receiver);
  const name = owner ? member.name : use;
  if (!use || name?.kind !== "name") return undefined;

  const declarations = findDeclarations(use.file, name.text);
  if (!declarations) return undefined;
  if (owner && !owner.contains(use)) return declarations.outsideMethods().find(({ scope }) => scope === owner);

  function isVisible(variable: Variable, use: Node) {
    if (!variable.scope.contains(use)) return false;
    if (variable.isField) return true;
    // `this.name` is never a local.
    return !member && (variable.name.start <= use.start || isHoisted(variable));
  }

  const method = findMemberAt(use.file, use.start);
  const locals = method.kind === "method" ? declarations.within(method) : [];
  const local = findInnermost(locals.filter((variable) => isVisible(variable, use)));
  if (local && local.scope !== use.file.root) return local;

  const outer = declarations.outsideMethods();
  return (
    findInnermost(outer.filter((variable) => isVisible(variable, use))) ??
    outer.find((field) => isInheritedAt(field, use))
  );
}

/** Like `cached`, for a function of a variable. */
export function cachedPerVariable<Value>(work: (variable: Variable) => Value): (variable: Variable) => Value {
  const answer = cachedPerFile((_, variable: Variable) => work(variable));
  return (variable) => answer(variable.name.file, variable);
}

function findInnermost(variables: Variable[]): Variable | undefined {
  let innermost: Variable | undefined;
  for (const variable of variables) {
    if (!innermost || variable.scope.depth > innermost.scope.depth) innermost = variable;
  }
  return innermost;
}

/** The class of this file that `this` or a class's name stands for. */
function findOwner(receiver: Node): Node | undefined {
  if (isThis(receiver)) return getEnclosingClass(receiver);
  return receiver.kind === "name" ? findClass(receiver.file, receiver.text) : undefined;
}

/** A script's functions can use a variable that is given its value further down. */
const isHoisted = ({ name: { file }, scope }: Variable) =>
  file.language === "python" || (file.language === "kingscript" && scope === file.root);

const isInheritedAt = (field: Variable, use: Node) =>
  field.isField && listSupertypes(getEnclosingClass(use)).includes(getDeclaredName(field.scope));

/** Where a variable can be used. Any class of the file can reach a field. */
const getReach = ({ name, scope, isField }: Variable) => (isField ? name.file.root : scope);

/** Every place where a variable is read or written, as a name or as `this.name`. */
export const findVariableUses = (variable: Variable): Node[] =>
  findMentions(variable.name.file, variable.name.text, getReach(variable)).flatMap(
    (name) => getUseAt(name, variable) ?? [],
  );

/** Whether any use of a variable passes a test. It stops at the first that does. */
export const hasUse = (variable: Variable, test: (use: Node) => boolean): boolean =>
  selectOffsets(findWordOffsets(variable.name.file, variable.name.text), getReach(variable)).some((offset) => {
    const use = getUseAt(variable.name.file.at(offset), variable);
    return use !== undefined && test(use);
  });

/** The use of a variable at a mention of its name. It is undefined if the name means something else there. */
export function getUseAt(name: Node, variable: Variable): Node | undefined {
  if (name === variable.name || name.parent?.as("call")?.name === name) return undefined;
  const use = name.parent?.as("member")?.name === name ? name.parent : name;
  return resolveVariable(use) === variable ? use : undefined;
}

/** The variables that are declared outside any method: the fields, and a script's globals. */
function listOuterVariables(file: SourceFile): Variable[] {
  const isInMethod = withinKinds(file, "method");
  return listVariables(file, (offset) => !isInMethod(offset));
}

export const listFields = (file: SourceFile): Variable[] => listOuterVariables(file).filter(({ isField }) => isField);

const listVariables = (file: SourceFile, within?: Within): Variable[] =>
  findNodes(file, "variable", ANY_NAME, within).flatMap((node) => resolveVariable(node.as("variable")?.name) ?? []);

/** The variables of a name that are declared within a node, or anywhere. */
export const findVariablesNamed = (file: SourceFile, name: string, within = file.root): Variable[] =>
  findDeclarations(file, name)?.within(within) ?? [];

/** Whatever can give a name to a variable. C#'s `from` clause is the one "other" in the index. */
const DECLARING = ["variable", "loop", "lambda", "other"] as const;

/** Finds the variables of one name. It gives undefined if the file declares none. */
const findDeclarations = cachedPerFile((file, name: string) => {
  const offsets = listDeclarationOffsets(file, name);
  if (offsets.length === 0) return undefined;

  const readAt = cached((offset: number) => readDeclaration(file.at(offset)) ?? []);
  const listAt = (places: readonly number[]) => keepFirstOfEachScope(places.flatMap((offset) => readAt(offset)));
  // A Python function can declare a global.
  const mayBeOuter = (offset: number) => file.language === "python" || findMemberAt(file, offset).kind !== "method";
  return {
    within: cached((node: Node) => listAt(selectOffsets(offsets, node))),
    outsideMethods: cached<void, Variable[]>(() => listAt(offsets.filter(mayBeOuter))),
  };
});

function listDeclarationOffsets(file: SourceFile, name: string): number[] {
  // Python has no declarations, so any mention may be where the name gets its value.
  if (file.language === "python") return findWordOffsets(file, name);

  const entries = DECLARING.flatMap((kind) => findIndexEntries(file, kind, name));
  return entries.map(({ nameStart }) => nameStart).sort((a, b) => a - b);
}

/** In Python every assignment looks like a declaration. */
const keepFirstOfEachScope = (variables: Variable[]) => [
  ...new Map(variables.toReversed().map((variable) => [variable.scope, variable])).values(),
];

/** The variable that a name declares, if it stands in a declaration, a for-each, a lambda or a Python assignment. */
function readDeclaration(name: Node): Variable | undefined {
  const { parent } = name;
  if (!parent) return undefined;
  const plain = { name, modifiers: "", isField: false };

  const declared = parent.as("variable");
  if (declared?.name === name) {
    const modifiers = name.file.text.slice(declared.head.start, Math.min(name.start, (declared.type ?? name).start));
    const holder = parent.closest("block", "loop", "catch", "lambda", "method", "class");
    const isField = holder ? holder.kind === "class" : /\b(?:static|private|public|protected)\b/.test(modifiers);
    return { name, scope: holder ?? name.file.root, type: readTypeName(declared.type), modifiers, isField };
  }

  const loopNode = parent.kind === "loop" ? parent : parent.parent;
  const loop = loopNode?.as("loop");
  if (loopNode && loop?.element === name) {
    return { ...plain, scope: loopNode, type: readTypeName(loop.type), collection: loop.source };
  }

  if (parent.kind === "lambda" && parent.parts[0] === name) {
    return { ...plain, scope: parent, collection: asCall(findReceivingCall(parent))?.receiver };
  }

  const isBound = parent.as("assign")?.target === name || parent.grammarKind.endsWith("parameters");
  return name.file.language === "python" && isBound ? { ...plain, scope: findPythonScope(name) } : undefined;
}

const readTypeName = (type: Node | undefined) =>
  type?.text === "var" || type?.text === "any" ? undefined : type?.text;

function findPythonScope(name: Node): Node {
  const { file } = name;
  const body = getEnclosingBody(name);
  const isGlobal = selectOffsets(findWordOffsets(file, "global"), body).some((offset) =>
    file.at(offset).parts.some(({ text }) => text === name.text),
  );
  return isGlobal ? file.root : body;
}

/** The variables that are declared with a type. */
export function findVariablesByType(file: SourceFile, type: string): Variable[] {
  const members = findWordOffsets(file, type).map((offset) => findMemberAt(file, offset));
  return listVariables(file, withinAny(members)).filter((variable) => variable.type?.split(".").at(-1) === type);
}
