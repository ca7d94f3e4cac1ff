// Finds the faults for a file's changed lines in its syntax tree.
import { groupBy } from "../../core/groups.ts";
import { parseSyntax, type SgNode } from "../../workspace/syntax.ts";
import type { ChangedLines } from "./changed-lines.ts";
import { applyEdit, type PlantedFault, type TextEdit } from "./fault.ts";
import { type FaultLanguage, getField, getKind } from "./languages.ts";
import { MUTATION_RULES, type Mutation, type MutationSite } from "./mutations.ts";

/** A fault, and its rule's place in the order of trying. */
type RankedFault = PlantedFault & { rank: number };

export function plantBySyntax(source: string, changed: ChangedLines, language: FaultLanguage): PlantedFault[] {
  const root = parseSyntax(language.grammar, source);
  const touched = [...new Set([...changed.written, ...changed.afterDeletion])].sort((a, b) => a - b);
  const sites = findSites({ node: root, enclosing: undefined }, language, touched);
  const faults = plantAt(sites).filter(({ line }) => changed.written.has(line));

  // A deleted line has no place for a fault, and nor has `} finally {`. The function around it stands in.
  const functionsWithFaults = new Set(faults.map(({ functionStart }) => functionStart));
  for (const [line, around] of findInnermostFunctions(sites, touched)) {
    const start = around.range().start.index;
    if (functionsWithFaults.has(start) && !changed.afterDeletion.has(line)) continue;
    functionsWithFaults.add(start);
    const others = plantAt(findSites({ node: around, enclosing: undefined }, language))
      .filter((fault) => !changed.written.has(fault.line))
      .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
    faults.push(...others.map((fault) => ({ ...fault, line, functionStart: start })));
  }
  return faults;
}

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
    if (language.declarations.includes(kind) || (lines && listLinesIn(node, lines, 1).length === 0)) continue;
    const enclosing = language.functions.includes(kind) ? node : next.enclosing;
    sites.push({ node, kind, enclosing, language });
    if (language.strings.includes(kind)) continue;
    for (const child of node.children().reverse()) if (child.isNamed()) pending.push({ node: child, enclosing });
  }
  return sites;
}

function listLinesIn(node: SgNode, sorted: number[], most = Infinity): number[] {
  const { start, end } = node.range();
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < start.line + 1) low = middle + 1;
    else high = middle;
  }
  const found: number[] = [];
  for (
    let line = sorted[low];
    line !== undefined && line <= end.line + 1 && found.length < most;
    line = sorted[++low]
  ) {
    found.push(line);
  }
  return found;
}

function findInnermostFunctions(sites: MutationSite[], lines: number[]): Map<number, SgNode> {
  const functions = new Map<number, SgNode>();
  for (const { node, enclosing } of sites) {
    if (node !== enclosing) continue;
    for (const line of listLinesIn(node, lines)) functions.set(line, node);
  }
  return functions;
}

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

/** A fault and its control are the same text but for one word, so that they compile alike. */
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
  const faulty = applyEdit(declaration.text(), {
    ...edit,
    start: edit.start - start.index,
    end: edit.end - start.index,
  });
  const twin = applyEdit(faulty, {
    start: name.start.index - start.index,
    end: name.end.index - start.index,
    text: "_",
  });
  return { start: end.index, end: end.index, text: `\n\n${twin}` };
}
