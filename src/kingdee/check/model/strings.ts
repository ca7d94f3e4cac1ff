// Works out what a string is built from, so that a rule can read SQL or a field key however the code assembles it.
import { Failure } from "../../../core/failure.ts";
import { m } from "../messages.ts";
import { cachedPerFile } from "./cached.ts";
import { asCall, findCallOn, getValueName, type MethodCall } from "./calls.ts";
import type { Piece } from "./formats.ts";
import { fillTemplate } from "./formats.ts";
import { withinKinds } from "./search.ts";
import type { Node, SourceFile } from "./tree.ts";
import { getWrittenType } from "./types.ts";
import type { Write } from "./values.ts";
import { areInDifferentBranches, findWritesBefore } from "./values.ts";
import { cachedPerVariable, findVariableUses, resolveVariable, type Variable } from "./variables.ts";

/** The limit is for a whole file. `s = s + s` doubles a string, and a growing one is read again at each use. */
const MAX_PIECES = 300_000;

export const BUILDER = /\b(?:StringBu(?:ilder|ffer)|SqlBuilder)$/;
export const APPEND = /^append(?:Line|Format)?$/i;

/**
 * What a string is built from, through concatenation, interpolation, formats, builders, locals and constants. For
 * `"id = " + id` that is the text `id = ` and the value `id`. Where the string depends on a condition, the alternatives
 * follow one another, with a separator between them.
 */
export function splitIntoPieces(value: Node): Piece[] {
  const { bare } = value;
  const known = getKnownPieces(bare.file);
  const knownPieces = known.byNode.get(bare);
  if (knownPieces) return knownPieces;

  // A field may be built from itself, and this ends the recursion.
  known.byNode.set(bare, []);
  const pieces = splitExpression(bare) ?? [{ node: bare }];
  known.count += pieces.length;
  if (known.count > MAX_PIECES) throw new Failure("invalid_input", m.tooManyPieces);

  known.byNode.set(bare, pieces);
  return pieces;
}

const getKnownPieces = cachedPerFile(() => ({ byNode: new Map<Node, Piece[]>(), count: 0 }));

const splitAll = (values: Node[]) => values.flatMap(splitIntoPieces);

const isSpeltOut = ({ text, isSeparator }: Piece) => text !== undefined && !isSeparator;

/** A string's text, if it is always the same. */
export function readConstantString(value: Node | undefined): string | undefined {
  const pieces = value ? splitIntoPieces(value) : [];
  return pieces.length > 0 && pieces.every(isSpeltOut) ? pieces.map(({ text }) => text).join("") : undefined;
}

/** The string literals in which a global pattern matches. */
export function findStrings(file: SourceFile, pattern: RegExp): Node[] {
  const strings = new Set<Node>();
  for (const { index } of file.text.matchAll(pattern)) {
    const string = createStringTest(file)(index) ? findLiteral(file.at(index)) : undefined;
    if (string) strings.add(string);
  }
  return [...strings];
}

const createStringTest = cachedPerFile((file) => withinKinds(file, "string"));

/** The string whose literal text a node is. Code that is interpolated into a string is not its text. */
function findLiteral(node: Node): Node | undefined {
  if (node.kind === "string") return node;
  return node.kind === "text" || node.parent?.kind === "text" ? node.closest("string") : undefined;
}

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

/** This and the functions below give undefined for an expression that they cannot see into. */
function splitExpression(node: Node): Piece[] | undefined {
  if (node.kind === "string") return splitLiteral(node);
  if (node.kind === "number") return [{ node, text: node.text }];
  if (node.kind === "member" && /^string\.Empty$/i.test(node.text)) return [{ node, text: "" }];

  const binary = node.as("binary");
  if (binary?.operator === "+") return splitAll(listOperands(node));
  if (binary?.operator === "%" && node.file.language === "python") {
    const values = binary.right.bare.as("list")?.items ?? [binary.right];
    return fillTemplate(splitIntoPieces(binary.left), values, splitIntoPieces);
  }

  const choice = node.as("choice");
  if (choice) return choice.values.flatMap((value) => [createSeparator(node), ...splitIntoPieces(value)]).slice(1);

  const created = node.as("new");
  // A number that a builder is created with is its capacity.
  if (created && BUILDER.test(created.type.text)) return splitAll(created.args.filter(({ kind }) => kind !== "number"));

  const call = asCall(node);
  if (call) return splitCallResult(call);

  const variable = resolveVariable(node);
  return variable && splitVariable(variable, node);
}

const createSeparator = (node: Node): Piece => ({ node, text: " ", isSeparator: true });

/** A literal's prefix and quotes, as in `@"text"` or `u'text'`. The second group is the text. */
const QUOTED = /^\w*@?(["'`]+)([\s\S]*)\1$/;

function splitLiteral(string: Node): Piece[] {
  const pieces = string.as("string")?.pieces ?? [];
  if (pieces.length === 0) return [{ node: string, text: string.text.replace(QUOTED, "$2") }];
  return pieces.flatMap((node) =>
    node.kind === "text" ? { node, text: removeEscapes(node.text) } : splitIntoPieces(node),
  );
}

/** `\n`, `\r` and `\t` become a space, and any other escape its own letter. */
const removeEscapes = (text: string) =>
  text.replace(/\\([\s\S])/g, (_, letter) => (/[nrt]/.test(letter) ? " " : letter));

/** The classes whose static methods build strings, as in `String.format(…)`. */
const STRING_HELPERS = /^(?:String|MessageFormat|StrUtil|Convert)$/i;
/** The methods that give their receiver's text back, or enough of it. */
const KEEPS_TEXT = /^(?:toString|trim\w*|r?strip|substring|to(?:Upper|Lower)\w*)$/i;

function splitCallResult(call: MethodCall): Piece[] | undefined {
  const { name, receiver, args, node } = call;
  if (!receiver) return node.file.language === "python" && /^(?:str|unicode)$/.test(name) ? splitAll(args) : undefined;

  const isStatic = STRING_HELPERS.test(getValueName(receiver));
  if (/^format(?:ted)?$/i.test(name)) return splitFormatted(isStatic ? args.filter(isNoLocale) : [receiver, ...args]);
  if (/^join$/i.test(name)) return splitJoined(isStatic ? args : [receiver, ...args]);
  if (isStatic) return /^(?:concat|valueOf|toString)$/i.test(name) ? splitAll(args) : undefined;

  if (APPEND.test(name) || name === "concat") return [...splitIntoPieces(receiver), ...splitAppended(call)];
  if (name === "Insert" && args[1]) return splitAll([receiver, args[1]]);
  if (/^replace$/i.test(name) && args[1]) return splitReplaced(receiver, args[0], args[1]);

  // A date's `ToString("yyyy")` is a new value, where a builder's `toString()` is the same text.
  const isConversion = /^toString$/i.test(name) && args.length > 0;
  return KEEPS_TEXT.test(name) && !isConversion ? splitIntoPieces(receiver) : undefined;
}

const isNoLocale = ({ text }: Node) => !/^(?:Locale|CultureInfo)\./.test(text);

function splitFormatted([template, ...values]: Node[]): Piece[] | undefined {
  const pieces = template ? splitIntoPieces(template) : [];
  return pieces.some(({ text }) => text) ? fillTemplate(pieces, values, splitIntoPieces) : undefined;
}

/** Only parts that are written out, as arguments or as one list, are followed. A joined collection is a value. */
function splitJoined([separator, ...values]: Node[]): Piece[] | undefined {
  const parts = values[0]?.as("list")?.items ?? values;
  if (separator?.kind !== "string" || parts.length < 2) return undefined;
  return splitAll(parts.flatMap((part) => [separator, part]).slice(1));
}

function splitReplaced(receiver: Node, searched: Node | undefined, replacement: Node): Piece[] | undefined {
  const pieces = splitIntoPieces(receiver);
  if (!pieces.some(({ text }) => text)) return undefined;

  const searchedText = readConstantString(searched);
  return pieces.flatMap((piece) => {
    if (!searchedText || !piece.text?.includes(searchedText)) return piece;
    const [first, ...rest] = piece.text.split(searchedText);
    return [
      { ...piece, text: first },
      ...rest.flatMap((text) => [...splitIntoPieces(replacement), { ...piece, text }]),
    ];
  });
}

function splitAppended({ name, args: [first, ...rest], node }: MethodCall): Piece[] {
  const pieces = first ? splitIntoPieces(first) : [];
  if (name === "AppendFormat") return fillTemplate(pieces, rest, splitIntoPieces);
  return name === "AppendLine" ? [...pieces, { node, text: " " }] : pieces;
}

/** What one assignment or one `append` adds to a variable. */
interface Addition {
  node: Node;
  pieces: Piece[];
}

/** What a variable holds at a place. If it was given no text, the variable itself is the value. */
function splitVariable(variable: Variable, place: Node): Piece[] | undefined {
  const writes = findWritesBefore(variable, place);
  let additions = writes.map((write, index) => splitWrite(write, index === 0, place));
  const [firstWrite] = writes;
  if (!firstWrite || isCounter(variable, writes)) return undefined;

  if (BUILDER.test(variable.type ?? getWrittenType(firstWrite.value) ?? "")) {
    const calls = findAppends(variable).filter(
      ({ node }) => node.end <= place.start && !areInDifferentBranches(node, place),
    );
    const lastClear = calls.findLastIndex((call) => !APPEND.test(call.name));
    if (lastClear >= 0) additions = [];
    for (const call of calls.slice(lastClear + 1)) {
      if (call.node.start > firstWrite.node.start) additions.push({ node: call.at, pieces: splitAppended(call) });
    }
  }

  const pieces = additions.sort((a, b) => a.node.start - b.node.start).flatMap((addition) => addition.pieces);
  return pieces.some(isSpeltOut) ? [...new Set(pieces)] : undefined;
}

function splitWrite({ node, operator, value }: Write, isFirst: boolean, place: Node): Addition {
  const written = splitIntoPieces(value);
  if (operator !== "=") return { node, pieces: written };

  // A value that the variable only passes on is reported where it is joined in, and not where it was assigned.
  const isPassedOn = written.length > 0 && written.every(({ text }) => text === undefined);
  const pieces = isPassedOn ? [{ node: place }] : written;
  return { node, pieces: isFirst ? pieces : [createSeparator(node), ...pieces] };
}

/** A number that starts from a literal and is changed later does not stay that literal. */
const isCounter = ({ name }: Variable, writes: Write[]) =>
  writes.some(({ value }) => value.kind === "number") &&
  (writes.length > 1 || name.file.text.includes(`${name.text}++`));

/** The calls that add to a builder or empty it, chained ones too, in order. */
export const findAppends = cachedPerVariable((builder): MethodCall[] =>
  findVariableUses(builder).flatMap((use) => {
    const chain: MethodCall[] = [];
    for (let call = findCallOn(use); call && changesBuilder(call); call = findCallOn(call.node)) chain.push(call);
    return chain;
  }),
);

const changesBuilder = ({ name, node }: MethodCall) =>
  APPEND.test(name) || name === "Clear" || node.text.endsWith("setLength(0)");
