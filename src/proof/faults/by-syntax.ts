// Finds the faults for a file's changed lines in its syntax tree.

import { groupBy } from "../../core/groups.ts";
import { parseSyntax, type SgNode } from "../../workspace/syntax.ts";
import type { ChangedLines } from "./changed-lines.ts";
import { applyTextEdit, type PlantedFault, type TextEdit } from "./fault.ts";
import { type FaultLanguage, getField, getKind } from "./languages.ts";
import { MUTATION_RULES, type Mutation, type MutationSite } from "./mutations.ts";
import { findTokenFault } from "./token-faults.ts";

/** A fault, and its rule's place in the order of trying. */
type RankedFault = PlantedFault & { rank: number };

/** `tokenFaults` are for a check whose formatter refuses the usual ones. */
export function plantBySyntax(
  source: string,
  changed: ChangedLines,
  language: FaultLanguage,
): { faults: PlantedFault[]; tokenFaults: PlantedFault[] } {
  const root = parseSyntax(language.grammar, source);
  const touched = [...new Set([...changed.written, ...changed.afterDeletion])].sort((a, b) => a - b);
  const sites = findSites({ node: root, enclosing: undefined }, language, touched);
  const isInWrittenLine = ({ line }: PlantedFault) => changed.written.has(line);
  const faults = plantAt(sites).filter(isInWrittenLine);
  const tokenFaults = plantTokensAt(sites).filter(isInWrittenLine);

  // A deleted line has no place for a fault, and nor has `} finally {`. The nearest lines of its function stand in.
  const functionsWithFaults = new Set(faults.map(({ functionStart }) => functionStart));
  for (const [line, around] of findInnermostFunctions(sites, touched)) {
    const functionStart = around.range().start.index;
    if (functionsWithFaults.has(functionStart) && !changed.afterDeletion.has(line)) continue;
    functionsWithFaults.add(functionStart);

    const nearbySites = findSites({ node: around, enclosing: undefined }, language);
    const moveToLine = (nearby: PlantedFault[]) =>
      nearby
        .filter((fault) => !isInWrittenLine(fault))
        .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))
        .map((fault) => ({ ...fault, line, functionStart }));
    faults.push(...moveToLine(plantAt(nearbySites)));
    tokenFaults.push(...moveToLine(plantTokensAt(nearbySites)));
  }
  return { faults, tokenFaults };
}

const plantTokensAt = (sites: MutationSite[]) => sites.flatMap((site) => findTokenFault(site) ?? []);

/** Every node below `top` that holds one of `lines` (sorted), or every node at all. Outer ones come first. */
function findSites(
  top: Pick<MutationSite, "node" | "enclosing">,
  language: FaultLanguage,
  lines?: number[],
): MutationSite[] {
  const sites: MutationSite[] = [];
  const pending = [top];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node } = next;
    const kind = getKind(node);
    const isOutsideLines = lines && listLinesIn(node, lines, 1).length === 0;
    if (isOutsideLines || language.declarations.includes(kind)) continue;

    const enclosing = language.functions.includes(kind) ? node : next.enclosing;
    sites.push({ node, kind, enclosing, language });
    if (language.strings.includes(kind)) continue;
    for (const child of node.children().reverse()) if (child.isNamed()) pending.push({ node: child, enclosing });
  }
  return sites;
}

/** The first `most` of the sorted line numbers that lie inside the node. They count from 1, and a node's from 0. */
function listLinesIn(node: SgNode, sorted: number[], most = Infinity): number[] {
  const { start, end } = node.range();
  const first = countBelow(sorted, start.line + 1);
  const afterLast = countBelow(sorted, end.line + 2);
  return sorted.slice(first, Math.min(afterLast, first + most));
}

/** A binary search, since it is made for every node of a file that may have thousands of changed lines. */
function countBelow(sorted: number[], limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((sorted[middle] ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Outer sites come first, so for each line the innermost function is the one that stays. */
function findInnermostFunctions(sites: MutationSite[], lines: number[]): Map<number, SgNode> {
  const functions = new Map<number, SgNode>();
  for (const { node, enclosing } of sites) {
    if (node !== enclosing) continue;
    for (const line of listLinesIn(node, lines)) functions.set(line, node);
  }
  return functions;
}

/** Each line's faults in the order of the rules. A rule of last resort counts only where no other has one. */
function plantAt(sites: MutationSite[]): PlantedFault[] {
  const faults: RankedFault[] = sites.flatMap((site) =>
    MUTATION_RULES.flatMap((rule, rank) =>
      rule.find(site).flatMap((mutation) => writeFault(mutation, site).map((fault) => ({ ...fault, rank }))),
    ),
  );
  return [...groupBy(faults, ({ line }) => line).values()].flatMap((onLine) => {
    const preferred = onLine.filter(({ rank }) => !MUTATION_RULES[rank]?.lastResort);
    return (preferred.length ? preferred : onLine).sort((a, b) => a.rank - b.rank);
  });
}

/**
 * A fault and its control are the same text but for one word, so that they compile alike. For `a + b` in Java the fault
 * is `(true ? (a - b) : (a + b))`, and the control has `false`.
 */
function writeFault(mutation: Mutation, { language, enclosing }: MutationSite): PlantedFault[] {
  const { node, anchor = node } = mutation;
  const original = node.text();
  const { start, end } = node.range();
  const place = { line: anchor.range().start.line + 1, functionStart: enclosing?.range().start.index ?? -1 };
  const put = (text: string): TextEdit => ({ start: start.index, end: end.index, text });
  const withSwitch = (faulty: string, write: (on: boolean) => string) => [
    { ...place, original, faulty, edit: put(write(true)), control: put(write(false)) },
  ];

  if (mutation.action === "negate") return withSwitch(`!(${original})`, (on) => language.negate(on, original));
  if (mutation.action === "skip") return withSwitch("∅", (on) => language.skip(on, original));
  const { replacement } = mutation;
  const { choose } = language;
  if (choose) return withSwitch(replacement, (on) => choose(on, replacement, original));

  // Go has no conditional expression.
  const edit = put(replacement);
  const control = writeUncalledTwin(node, edit);
  // Outside a function only a string is sure to compile: another number may repeat a constant that a switch uses.
  if (!control && !language.strings.includes(getKind(node))) return [];
  const shown = replacement.startsWith("func()") ? "zero value" : replacement;
  return [{ ...place, original, faulty: shown, edit, control }];
}

/** Go's control is a second copy of the function, with the fault, under the name `_`. Nothing can call that. */
function writeUncalledTwin(node: SgNode, edit: TextEdit): TextEdit | undefined {
  const declaration = node.ancestors().find((outer) => /^(?:function|method)_declaration$/.test(getKind(outer)));
  const name = declaration && getField(declaration, "name")?.range();
  if (!declaration || !name) return undefined;

  const { start, end } = declaration.range();
  const faulty = applyTextEdit(declaration.text(), {
    ...edit,
    start: edit.start - start.index,
    end: edit.end - start.index,
  });

  const twin = applyTextEdit(faulty, {
    start: name.start.index - start.index,
    end: name.end.index - start.index,
    text: "_",
  });
  return { start: end.index, end: end.index, text: `\n\n${twin}` };
}
