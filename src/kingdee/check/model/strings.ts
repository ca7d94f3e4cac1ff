import { Failure } from "../../../core/failure.ts";
import { m } from "../messages.ts";
import { cachedPerFile } from "./cached.ts";
import { asCall, callOn, getValueName, type MethodCall } from "./calls.ts";
import { formatted } from "./formats.ts";
import { withinKinds } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";
import { writtenType } from "./types.ts";
import { excludes, writesBefore } from "./values.ts";
import { findVariableUses, resolveVariable, type Variable } from "./variables.ts";

/** A part of a string: text that the code spells out, or, with no `text`, a value that it only has when it runs. */
export interface Piece {
  node: Node;
  text?: string;
  /** It only parts two alternatives. */
  isGap?: boolean;
  isNumber?: boolean;
}

/** For a whole file. `s = s + s` doubles a string, and a growing one is read again at each use. */
const MAX_PIECES = 300_000;
export const BUILDER = /\b(?:StringBu(?:ilder|ffer)|SqlBuilder)$/;
export const APPEND = /^append(?:Line|Format)?$/i;

/**
 * What a string is built from, through concatenation, interpolation, formats, builders, locals and constants.
 * Where it depends on a condition, the alternatives follow one another, with a gap between them.
 */
export function splitIntoPieces(value: Node): Piece[] {
  const { bare } = value;
  const known = piecesByNode(bare.file);
  const pieces = known.get(bare);
  if (pieces) return pieces;
  // A field may be built from itself.
  known.set(bare, []);
  const built = build(bare) ?? [{ node: bare }];
  const spent = spentOn(bare.file);
  spent.pieces += built.length;
  if (spent.pieces > MAX_PIECES) throw new Failure("invalid_input", m.tooManyPieces);
  known.set(bare, built);
  return built;
}

const spentOn = cachedPerFile(() => ({ pieces: 0 }));
const piecesByNode = cachedPerFile(() => new Map<Node, Piece[]>());

/** A string's text, where it is always the same. */
export function readConstantString(value: Node | undefined): string | undefined {
  const pieces = value ? splitIntoPieces(value) : [];
  const isFixed = pieces.length > 0 && pieces.every(({ text, isGap }) => text !== undefined && !isGap);
  return isFixed ? pieces.map(({ text }) => text).join("") : undefined;
}

/** The string literals in which a global pattern matches. */
export const stringsMatching = (file: SourceFile, pattern: RegExp): Node[] => [
  ...new Set(
    [...file.text.matchAll(pattern)].flatMap(({ index }) => {
      if (!isInString(file)(index)) return [];
      const node = file.at(index);
      if (node.kind === "string") return node;
      return node.kind === "text" || node.parent?.kind === "text" ? (node.closest("string") ?? []) : [];
    }),
  ),
];

const isInString = cachedPerFile((file) => withinKinds(file, "string"));

/** The operands of a chain of `+`. */
export function listOperands(sum: Node): Node[] {
  const operands: Node[] = [];
  let rest = sum;
  for (let binary = rest.as("binary"); binary?.operator === "+"; binary = rest.as("binary")) {
    operands.push(binary.right);
    rest = binary.left;
  }
  return [rest, ...operands.reverse()];
}

function build(node: Node): Piece[] | undefined {
  if (node.kind === "string") return spelt(node);
  if (node.kind === "number") return [{ node, text: node.text }];
  const binary = node.as("binary");
  if (binary?.operator === "+") return listOperands(node).flatMap(splitIntoPieces);
  if (binary?.operator === "%" && node.file.language === "python") {
    return formatted(
      splitIntoPieces(binary.left),
      binary.right.bare.as("list")?.items ?? [binary.right],
      splitIntoPieces,
    );
  }
  const choice = node.as("choice");
  if (choice)
    return choice.values.flatMap((value, index) => [...(index ? [gap(node)] : []), ...splitIntoPieces(value)]);
  const created = node.as("new");
  if (created && BUILDER.test(created.type.text)) {
    return created.args.filter(({ kind }) => kind !== "number").flatMap(splitIntoPieces);
  }
  if (/^string\.Empty$/i.test(node.kind === "member" ? node.text : "")) return [{ node, text: "" }];
  const call = asCall(node);
  if (call) return returnedBy(call);
  const variable = resolveVariable(node);
  return variable && heldBy(variable, node);
}

const gap = (node: Node): Piece => ({ node, text: " ", isGap: true });

function spelt(string: Node): Piece[] {
  const pieces = string.as("string")?.pieces ?? [];
  const unescaped = (text: string) => text.replace(/\\([\s\S])/g, (_, letter) => (/[nrt]/.test(letter) ? " " : letter));
  if (pieces.length === 0) return [{ node: string, text: string.text.replace(/^\w*@?(["'`]+)([\s\S]*)\1$/, "$2") }];
  return pieces.flatMap((node) =>
    node.kind === "text" ? { node, text: unescaped(node.text) } : splitIntoPieces(node),
  );
}

function returnedBy(call: MethodCall): Piece[] | undefined {
  const { name, receiver, args, node } = call;
  if (!receiver) return node.file.language === "python" && /^(?:str|unicode)$/.test(name) ? ofAll(args) : undefined;
  const isStatic = /^(?:String|MessageFormat|StrUtil|Convert)$/i.test(getValueName(receiver));
  if (/^format(?:ted)?$/i.test(name)) {
    const [template, ...values] = isStatic
      ? args.filter(({ text }) => !/^(?:Locale|CultureInfo)\./.test(text))
      : [receiver, ...args];
    const pieces = template ? splitIntoPieces(template) : [];
    return pieces.some(({ text }) => text) ? formatted(pieces, values, splitIntoPieces) : undefined;
  }
  if (/^join$/i.test(name)) return joined(isStatic ? args : [receiver, ...args]);
  if (isStatic) return /^(?:concat|valueOf|toString)$/i.test(name) ? ofAll(args) : undefined;
  if (APPEND.test(name) || name === "concat") return [...splitIntoPieces(receiver), ...appendedBy(call)];
  if (name === "Insert" && args[1]) return ofAll([receiver, args[1]]);
  if (/^replace$/i.test(name) && args[1] && splitIntoPieces(receiver).some(({ text }) => text))
    return replaced(call, receiver);
  return /^(?:toString|trim\w*|r?strip|substring|to(?:Upper|Lower)\w*)$/i.test(name) && isWhole(call)
    ? splitIntoPieces(receiver)
    : undefined;
}

/** A date's `ToString("yyyy")` is a new value, where a builder's `toString()` is the same text. */
const isWhole = ({ name, args }: MethodCall) => !/^toString$/i.test(name) || args.length === 0;

const ofAll = (values: Node[]) => values.flatMap(splitIntoPieces);

/** Parts that are written out, as arguments or as one list. A collection that is joined is a value. */
function joined([separator, ...values]: Node[]): Piece[] | undefined {
  const parts = values[0]?.as("list")?.items ?? values;
  const isText = separator?.kind === "string" && parts.length > 1;
  return isText ? ofAll(parts.flatMap((part) => [separator, part]).slice(1)) : undefined;
}

function replaced({ args: [mark, value] }: MethodCall, receiver: Node): Piece[] {
  const wanted = readConstantString(mark);
  return splitIntoPieces(receiver).flatMap((piece) => {
    if (!wanted || !value || !piece.text?.includes(wanted)) return piece;
    return piece.text
      .split(wanted)
      .flatMap((text, index) => [...(index ? splitIntoPieces(value) : []), { ...piece, text }]);
  });
}

function appendedBy({ name, args: [first, ...rest], node }: MethodCall): Piece[] {
  const pieces = first ? splitIntoPieces(first) : [];
  if (name === "AppendFormat") return formatted(pieces, rest, splitIntoPieces);
  return name === "AppendLine" ? [...pieces, { node, text: " " }] : pieces;
}

/** What a variable holds at a place. Undefined where it was given no text, so that the variable itself is the value. */
function heldBy(variable: Variable, place: Node): Piece[] | undefined {
  const writes = writesBefore(variable, place);
  const steps = writes.map(({ node, operator, value }, index) => {
    // A value that the variable only passes on is reported where it is joined in.
    const own = splitIntoPieces(value);
    const isPassedOn = operator === "=" && own.length > 0 && own.every(({ text }) => text === undefined);
    const pieces = isPassedOn ? [{ node: place }] : own;
    return { node, pieces: operator === "=" && index > 0 ? [gap(node), ...pieces] : pieces };
  });
  if (!writes[0] || isCounter(variable, writes)) return undefined;
  if (BUILDER.test(variable.type ?? writtenType(writes[0].value) ?? "")) {
    const appends = appendsTo(variable).filter(({ node }) => node.end <= place.start && !excludes(node, place));
    const since = appends.findLastIndex((call) => !APPEND.test(call.name));
    if (since >= 0) steps.length = 0;
    for (const call of appends.slice(since + 1)) {
      if (call.node.start > writes[0].node.start) steps.push({ node: call.at, pieces: appendedBy(call) });
    }
  }
  const pieces = steps.sort((a, b) => a.node.start - b.node.start).flatMap((step) => step.pieces);
  return pieces.some(({ text, isGap }) => text !== undefined && !isGap) ? [...new Set(pieces)] : undefined;
}

/** A number that starts from a literal does not stay that literal. */
const isCounter = (variable: Variable, writes: { value: Node }[]) =>
  writes.some(({ value }) => value.kind === "number") &&
  (writes.length > 1 || variable.name.file.text.includes(`${variable.name.text}++`));

/** The calls that add to a builder or empty it, chained ones too, in order. */
export const appendsTo = (builder: Variable): MethodCall[] => appends(builder.name.file, builder);

const appends = cachedPerFile((_, builder: Variable) =>
  findVariableUses(builder).flatMap((use) => {
    const chain: MethodCall[] = [];
    for (let call = callOn(use); call; call = callOn(call.node)) {
      if (!APPEND.test(call.name) && call.name !== "Clear" && !call.node.text.endsWith("setLength(0)")) break;
      chain.push(call);
    }
    return chain;
  }),
);
