// Turns a parsed class file into a declaration, with signatures as Java source would write them.
import { ByteReader } from "../byte-reader.ts";
import {
  type Declaration,
  type DeclaredMember,
  formatTypeArguments,
  joinWords,
  toSimpleName,
  toSourceName,
} from "../declaration.ts";
import { readAnnotations } from "./annotations.ts";
import {
  type ClassFile,
  type ClassFileMember,
  type ClassFilePart,
  type ConstantPool,
  readAttributes,
  readAttributeTable,
} from "./class-file.ts";
import { type JavaType, SignatureReader } from "./signature.ts";

// The access flags of classes, fields and methods (JVM specification 4.1, 4.5 and 4.6).
const [PUBLIC, PROTECTED, STATIC, FINAL, BRIDGE, VARARGS] = [0x1, 0x4, 0x8, 0x10, 0x40, 0x80];
const [INTERFACE, ABSTRACT, SYNTHETIC, ANNOTATION, ENUM] = [0x200, 0x400, 0x1000, 0x2000, 0x4000];

export function describeClass(file: ClassFile): Declaration {
  const { pool, name: id } = file;
  const nested = readAttributeTable(file, "InnerClasses", (input) => {
    const inner = input.u2();
    const outer = input.u2();
    input.skip(2); // The simple name.
    return { id: pool.className(inner), outer: outer && pool.className(outer), flags: input.u2() };
  });

  // Only this table says that a nested class is protected, private or static.
  const self = nested.find((type) => type.id === id);
  const flags = self?.flags ?? file.flags;

  const erasedParents = [file.base, ...file.interfaces].flatMap((name) =>
    name ? { id: name, arguments: [], text: toSourceName(name) } : [],
  );
  const generic = readGenericSignature(file, pool);
  const { variables, parents } = generic
    ? new SignatureReader(generic).readClass()
    : { variables: [], parents: erasedParents };
  const isInner = Boolean(self?.outer) && !(flags & STATIC);

  return {
    id,
    kind: getTypeKind(flags),
    visible: isVisible({ flags }),
    signature: joinWords(
      formatHeading(flags, id) + formatTypeArguments(variables.map(({ text }) => text)),
      formatParents(flags, parents),
    ),
    deprecated: readDeprecation(file),
    annotations: readAnnotations(file, pool),
    variables: variables.map(({ name }) => name),
    parents,
    contracts: [],
    members: [
      ...file.fields.filter(isVisible).map((field) => describeField(field, pool)),
      ...file.methods
        .filter((method) => isVisible(method) && !(method.flags & BRIDGE) && method.name !== "<clinit>")
        .map((method) => describeMethod(method, file, isInner)),
      ...nested.filter((type) => type.outer === id && isVisible(type)).map(describeNested),
    ],
  };
}

const isVisible = ({ flags }: { flags: number }) => Boolean(flags & (PUBLIC | PROTECTED)) && !(flags & SYNTHETIC);
const readDeprecation = ({ attributes }: ClassFilePart) => (attributes.has("Deprecated") ? "" : undefined);

function getTypeKind(flags: number): Declaration["kind"] {
  if (flags & ANNOTATION) return "annotation";
  if (flags & INTERFACE) return "interface";
  return flags & ENUM ? "enum" : "class";
}

const formatModifiers = (flags: number) =>
  joinWords(
    flags & PUBLIC && "public",
    flags & PROTECTED && "protected",
    flags & STATIC && "static",
    flags & FINAL && "final",
    flags & ABSTRACT && "abstract",
  );

function formatHeading(flags: number, id: string): string {
  const kind = getTypeKind(flags);
  // An interface is always abstract and an enum final, which source code does not write.
  const written = kind === "class" ? flags : flags & (PUBLIC | PROTECTED);
  return joinWords(formatModifiers(written), kind === "annotation" ? "@interface" : kind, toSourceName(id));
}

function formatParents(flags: number, [base, ...interfaces]: JavaType[]): string {
  const listed = flags & ANNOTATION ? "" : interfaces.map(({ text }) => text).join(", ");
  const showsBase = getTypeKind(flags) === "class" && base && base.id !== "java.lang.Object";
  return joinWords(
    showsBase && `extends ${base.text}`,
    listed && `${flags & INTERFACE ? "extends" : "implements"} ${listed}`,
  );
}

function readGenericSignature({ attributes }: ClassFilePart, pool: ConstantPool): string | undefined {
  const index = attributes.get("Signature")?.readUInt16BE();
  return index ? pool.text(index) : undefined;
}

const describeNested = ({ id, flags }: { id: string; flags: number }): DeclaredMember => ({
  name: toSimpleName(id),
  kind: "type",
  signature: formatHeading(flags, id),
  identities: [`type ${toSimpleName(id)}`],
});

function describeField(field: ClassFileMember, pool: ConstantPool): DeclaredMember {
  const { name, flags, descriptor } = field;
  const type = new SignatureReader(readGenericSignature(field, pool) ?? descriptor).readType().text;
  const constant = field.attributes.get("ConstantValue")?.readUInt16BE();
  return {
    name,
    kind: flags & ENUM || constant ? "constant" : "field",
    signature: joinWords(
      formatModifiers(flags),
      type,
      name,
      constant && `= ${formatLiteral(pool.value(constant), type)}`,
    ),
    deprecated: readDeprecation(field),
    type,
    identities: [name],
  };
}

function formatLiteral(value: string | number | bigint, type: string): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (type === "boolean") return String(Boolean(value));
  if (type === "char") return `'${JSON.stringify(String.fromCharCode(Number(value))).slice(1, -1)}'`;
  if (type === "float") return `${Number(Number(value).toPrecision(7))}f`;
  return type === "long" ? `${value}L` : String(value);
}

function describeMethod(method: ClassFileMember, file: ClassFile, isInner: boolean): DeclaredMember {
  const { pool } = file;
  const { flags, descriptor } = method;
  const isConstructor = method.name === "<init>";
  const name = isConstructor ? toSimpleName(file.name) : method.name;
  const generic = readGenericSignature(method, pool);
  const erased = new SignatureReader(descriptor).readMethod();
  const { variables, parameters, result, thrown } = generic ? new SignatureReader(generic).readMethod() : erased;

  // The compiler passes an inner class its outer object first, and leaves that out of a generic signature.
  const types = isConstructor && isInner && !generic ? parameters.slice(1) : parameters;
  const names = readParameterNames(method, erased.parameters, pool).slice(erased.parameters.length - types.length);
  const written = types.map((type, index) => {
    const isVarargs = flags & VARARGS && index === types.length - 1;
    return joinWords(isVarargs ? type.replace(/\[\]$/, "...") : type, names[index]);
  });

  const exceptions = thrown.length
    ? thrown
    : readAttributeTable(method, "Exceptions", (input) => toSourceName(pool.className(input.u2())));
  const inInterface = Boolean(file.flags & INTERFACE);
  return {
    name,
    kind: isConstructor ? "constructor" : "method",
    signature: joinWords(
      formatModifiers(flags),
      inInterface && !(flags & (ABSTRACT | STATIC)) && "default",
      formatTypeArguments(variables.map(({ text }) => text)),
      !isConstructor && result,
      `${name}(${written.join(", ")})`,
      exceptions.length && `throws ${exceptions.join(", ")}`,
    ),
    deprecated: readDeprecation(method),
    type: isConstructor ? undefined : result,
    identities: [`${name}(${parameters})`, `${name}(${erased.parameters})`],
    own: isConstructor || (inInterface && Boolean(flags & STATIC)),
  };
}

/** Names survive only in a class compiled with `-parameters` or `-g`. */
function readParameterNames(
  { flags, attributes }: ClassFileMember,
  types: string[],
  pool: ConstantPool,
): (string | undefined)[] {
  const declared = attributes.get("MethodParameters");
  if (declared) {
    const indexes = Array.from({ length: declared.readUInt8() }, (_, at) => declared.readUInt16BE(1 + 4 * at));
    return indexes.map((index) => (index ? pool.text(index) : undefined));
  }

  const body = attributes.get("Code");
  if (!body) return [];

  // The table of local variables comes after the stack sizes, the bytecode and the exception handlers.
  const code = new ByteReader(body, 4);
  code.skip(code.u4());
  code.skip(code.u2() * 8);
  const locals = readAttributeTable({ attributes: readAttributes(code, pool) }, "LocalVariableTable", (input) => {
    const [start, , name, , slot] = input.readList(5, input.u2);
    return { start, name, slot };
  });

  // The parameters fill the first slots, after `this`. A long or a double takes two.
  let nextSlot = flags & STATIC ? 0 : 1;
  return types.map((type) => {
    const nameIndex = locals.find(({ start, slot }) => start === 0 && slot === nextSlot)?.name;
    nextSlot += type === "long" || type === "double" ? 2 : 1;
    return nameIndex ? pool.text(nameIndex) : undefined;
  });
}
