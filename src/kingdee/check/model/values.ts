import { findReceivingCall, getValueName } from "./calls.ts";
import { findPassedValues } from "./classes.ts";
import { byNameStart, findIndexEntries } from "./search.ts";
import type { Node } from "./tree.ts";
import { cachedPerVariable, findVariableUses, getUseAt, resolveVariable, type Variable } from "./variables.ts";

/** A declaration with a value, or an assignment. */
export interface Write {
  node: Node;
  operator: string;
  value: Node;
}

/** Every place where a variable is given a value, in the order of the text. */
export const findWrites = cachedPerVariable((variable): Write[] => {
  const { file, text } = variable.name;
  const entries = (["variable", "assign"] as const).flatMap((kind) =>
    findIndexEntries(file, kind, text, variable.scope),
  );

  return entries.sort(byNameStart).flatMap(({ nameStart }): Write | [] => {
    const name = file.at(nameStart);
    const target = name === variable.name ? name : getUseAt(name, variable);
    const node = target?.parent;
    const value = node?.as("variable")?.value ?? node?.as("assign")?.value;
    if (!node || !value || value === target) return [];
    return { node, operator: node.as("assign")?.operator ?? "=", value };
  });
});

/**
 * The writes whose values a variable may hold at some place, in the order of the text. After `a = 1; a = 2; if (c) a = 3;`
 * those are the last two. A write further down in a loop is not counted, although the next turn would see it.
 */
export function findWritesBefore(variable: Variable, place: Node): Write[] {
  const method = place.closest("method");
  // Any method may have written to a field or a global by now.
  if (variable.isField || (method && !method.contains(variable.name))) return findWrites(variable);

  const reaching: Write[] = [];
  const all = findWrites(variable);
  for (let index = all.findLastIndex(({ node }) => node.end <= place.start); index >= 0; index--) {
    const write = all[index] as Write;
    if (areInDifferentBranches(write.node, place)) continue;
    reaching.push(write);
    if (write.operator === "=" && alwaysPrecedes(write.node, place)) return reaching.reverse();
  }

  // A parameter may still hold what it was given.
  const { name } = variable;
  if (reaching.length > 0 && (variable.collection || name.parent?.grammarKind.includes("parameter"))) {
    reaching.push({ node: name, operator: "=", value: name });
  }
  return reaching.reverse();
}

/** Whether the code can only get to a later place by way of this one. */
const alwaysPrecedes = (earlier: Node, later: Node): boolean =>
  earlier.closest("block", "case", "branch")?.contains(later) ?? true;

/** Whether two places lie in different arms of one `if` or `switch`. */
export function areInDifferentBranches(earlier: Node, later: Node): boolean {
  const common = earlier.ancestors.find((around) => around.contains(later));
  const branch = common?.as("branch");
  if (branch) return !branch.condition.contains(earlier);
  // The cases of a `switch` have one more node, its body, between them and the branch.
  return common?.parent?.kind === "branch" && common.kind === "other";
}

const MAX_STEPS = 200;

/**
 * The expressions that a value may come from, through variables and conditions. After `x = c ? load() : null`, the
 * origin of `x` is `load()`: a null is left out. A parameter is its own origin.
 */
export const traceOrigins = (value: Node): Node[] => trace(value, findDirectSources);

/** The same, but a helper's parameter comes from what the calls in its file hand it. */
export const traceOriginsInFile = (value: Node): Node[] =>
  trace(value, (node) => {
    const sources = findDirectSources(node);
    const variable = sources.length === 0 ? resolveVariable(node) : undefined;
    return variable?.scope.kind === "method" ? findPassedValues(variable.name) : sources;
  });

function trace(value: Node, stepBack: (node: Node) => Node[]): Node[] {
  const reached = new Set([value.bare]);
  const origins: Node[] = [];
  for (const node of reached) {
    const sources = reached.size < MAX_STEPS ? stepBack(node) : [];
    if (sources.length === 0) origins.push(node);
    for (const source of sources) reached.add(source.bare);
  }
  return origins.filter(({ kind }) => kind !== "null");
}

function findDirectSources(node: Node): Node[] {
  const variable = resolveVariable(node);
  return variable ? findWritesBefore(variable, node).map(({ value }) => value) : (node.as("choice")?.values ?? []);
}

/** Whether every origin of a value passes a test. */
export function comesFrom(value: Node | undefined, test: (origin: Node) => boolean, follow = traceOrigins): boolean {
  const origins = value ? follow(value) : [];
  return origins.length > 0 && origins.every(test);
}

/** The variable that a value is stored in. */
export function findAssignedVariable(value: Node): Variable | undefined {
  const { parent } = value.wrapped;
  if (parent?.kind === "choice") return findAssignedVariable(parent);
  return resolveVariable(parent?.as("variable")?.name ?? parent?.as("assign")?.target);
}

/** The uses of a variable that do not assign to it. */
export const findReads = (variable: Variable): Node[] => findVariableUses(variable).filter(isRead);

export const isRead = (use: Node): boolean => use.parent?.as("assign")?.target !== use;

/** Whether a value is used here only to see if it is null. */
export function isNullTest(value: Node): boolean {
  const { left, right } = value.wrapped.parent?.as("binary") ?? {};
  return (
    left?.kind === "null" ||
    right?.kind === "null" ||
    /^(?:is(?:Not)?(?:Null|Empty)|nonNull)$/.test(getValueName(findReceivingCall(value)))
  );
}
