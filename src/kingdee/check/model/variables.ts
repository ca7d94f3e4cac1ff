import { cached, cachedPerFile } from "./cached.ts";
import { asCall, findReceivingCall, isThis } from "./calls.ts";
import {
  classNamed,
  declaredName,
  findMemberAt,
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

export interface Variable {
  /** Its name where it is declared; in Python, where it is first given a value. */
  name: Node;
  scope: Node;
  /** As written. `var` and Python give none. */
  type?: string;
  /** All that is written before its type. */
  modifiers: string;
  isField: boolean;
  /** The collection that it runs over, in a for-each or as a lambda's parameter. */
  elementOf?: Node;
}

/** The variable that a name, `this.name` or `Class.name` stands for. */
export function resolveVariable(value: Node | undefined): Variable | undefined {
  const use = value?.bare;
  const member = use?.as("member");
  const owner = member && findOwner(member.receiver);
  const name = owner ? member.name : use;
  if (!use || name?.kind !== "name") return undefined;
  const candidates = declarationsOf(use.file, name.text);
  if (candidates.offsets.length === 0) return undefined;
  if (owner && !owner.contains(use)) return candidates.outsideMethods().find(({ scope }) => scope === owner);
  const isVisible = (variable: Variable) =>
    variable.scope.contains(use) &&
    (variable.isField || (!member && (variable.name.start <= use.start || isHoisted(variable))));
  const innermost = (variables: Variable[]) => variables.filter(isVisible).reduce(inner, undefined);
  const home = findMemberAt(use.file, use.start);
  const local = home.kind === "method" ? innermost(candidates.within(home)) : undefined;
  if (local && local.scope !== use.file.root) return local;
  const outer = candidates.outsideMethods();
  return innermost(outer) ?? outer.find((field) => isInheritedAt(field, use));
}

const inner = (best: Variable | undefined, next: Variable) =>
  best && best.scope.depth >= next.scope.depth ? best : next;

/** The class of this file that `this` or a class's name stands for. */
function findOwner(receiver: Node): Node | undefined {
  if (isThis(receiver)) return getEnclosingClass(receiver);
  return receiver.kind === "name" ? classNamed(receiver.file, receiver.text) : undefined;
}

/** A script's functions can use a variable that is given its value further down. */
const isHoisted = ({ name: { file }, scope }: Variable) =>
  file.language === "python" || (file.language === "kingscript" && scope === file.root);

const isInheritedAt = (field: Variable, use: Node) =>
  field.isField && listSupertypes(getEnclosingClass(use)).includes(declaredName(field.scope));

/** Where a variable can be used. Any class of the file can reach a field. */
const reach = ({ name, scope, isField }: Variable) => (isField ? name.file.root : scope);

/** Every place where a variable is read or written, as a name or as `this.name`. */
export const findVariableUses = (variable: Variable): Node[] =>
  findMentions(variable.name.file, variable.name.text, reach(variable)).flatMap((name) => useAt(name, variable) ?? []);

/** Whether any of them passes a test. The rest are not descended to. */
export const someUse = (variable: Variable, test: (use: Node) => boolean): boolean =>
  selectOffsets(findWordOffsets(variable.name.file, variable.name.text), reach(variable)).some((offset) => {
    const use = useAt(variable.name.file.at(offset), variable);
    return use !== undefined && test(use);
  });

/** The use of a variable at one of the mentions of its name. */
export function useAt(name: Node, variable: Variable): Node | undefined {
  if (name === variable.name || name.parent?.as("call")?.name === name) return undefined;
  const use = name.parent?.as("member")?.name === name ? name.parent : name;
  return resolveVariable(use) === variable ? use : undefined;
}

/** The variables that are declared outside any method: the fields, and a script's globals. */
export function listOuterVariables(file: SourceFile): Variable[] {
  const isInMethod = withinKinds(file, "method");
  return listVariables(file, (offset) => !isInMethod(offset));
}

export const listFields = (file: SourceFile): Variable[] => listOuterVariables(file).filter(({ isField }) => isField);

const listVariables = (file: SourceFile, within?: Within): Variable[] =>
  findNodes(file, "variable", ANY_NAME, within).flatMap((node) => resolveVariable(node.as("variable")?.name) ?? []);

/** The variables of a name that are declared within a node, or anywhere. */
export const variablesNamed = (file: SourceFile, name: string, within = file.root): Variable[] =>
  declarationsOf(file, name).within(within);

/** Whatever can give a name to a variable. C#'s `from` clause is the one "other" in the index. */
const DECLARING = ["variable", "loop", "lambda", "other"] as const;

const declarationsOf = cachedPerFile((file, name: string) => {
  // Python has no declarations, so any mention may be where the name gets its value.
  const offsets =
    file.language === "python"
      ? findWordOffsets(file, name)
      : DECLARING.flatMap((kind) => findIndexEntries(file, kind, name).map(({ nameStart }) => nameStart)).sort(
          (a, b) => a - b,
        );
  const at = cached((offset: number) => declaredAt(file.at(offset)) ?? []);
  return {
    offsets,
    within: cached((span: Node) => firstOfEachScope(selectOffsets(offsets, span).flatMap(at))),
    outsideMethods: cached<void, Variable[]>(() =>
      firstOfEachScope(
        offsets
          .filter((offset) => file.language === "python" || findMemberAt(file, offset).kind !== "method")
          .flatMap(at),
      ),
    ),
  };
});

/** In Python every assignment looks like a declaration. */
const firstOfEachScope = (variables: Variable[]) => [
  ...new Map(variables.toReversed().map((variable) => [variable.scope, variable])).values(),
];

function declaredAt(name: Node): Variable | undefined {
  const { parent } = name;
  if (!parent) return undefined;
  const plain = { name, modifiers: "", isField: false };
  const declared = parent.as("variable");
  if (declared?.name === name) {
    const modifiers = name.file.text.slice(declared.head.start, Math.min(name.start, (declared.type ?? name).start));
    const holder = parent.closest("block", "loop", "catch", "lambda", "method", "class");
    const isField = holder ? holder.kind === "class" : /\b(?:static|private|public|protected)\b/.test(modifiers);
    return { name, scope: holder ?? name.file.root, type: typeName(declared.type), modifiers, isField };
  }
  const loopNode = parent.kind === "loop" ? parent : parent.parent;
  const loop = loopNode?.as("loop");
  if (loopNode && loop?.element === name) {
    return { ...plain, scope: loopNode, type: typeName(loop.type), elementOf: loop.source };
  }
  if (parent.kind === "lambda" && parent.parts[0] === name) {
    return { ...plain, scope: parent, elementOf: asCall(findReceivingCall(parent))?.receiver };
  }
  const isBound = parent.as("assign")?.target === name || parent.grammarKind.endsWith("parameters");
  return name.file.language === "python" && isBound ? { ...plain, scope: pythonScope(name) } : undefined;
}

const typeName = (type: Node | undefined) => (type?.text === "var" || type?.text === "any" ? undefined : type?.text);

function pythonScope(name: Node): Node {
  const { file } = name;
  const body = getEnclosingBody(name);
  const isGlobal = selectOffsets(findWordOffsets(file, "global"), body).some((offset) =>
    file.at(offset).parts.some(({ text }) => text === name.text),
  );
  return isGlobal ? file.root : body;
}

/** The variables that are declared with a type. */
export function variablesOfType(file: SourceFile, type: string): Variable[] {
  const members = findWordOffsets(file, type).map((offset) => findMemberAt(file, offset));
  return listVariables(file, withinAny(members)).filter((variable) => variable.type?.split(".").at(-1) === type);
}
