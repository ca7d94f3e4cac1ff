import { ByteReader } from "../byte-reader.ts";

/** A class, a field or a method. */
export interface ClassFilePart {
  flags: number;
  name: string;
  attributes: Map<string, Buffer>;
}

export interface ClassFileMember extends ClassFilePart {
  descriptor: string;
}

export interface ClassFile extends ClassFilePart {
  pool: ConstantPool;
  base: string | undefined;
  interfaces: string[];
  fields: ClassFileMember[];
  methods: ClassFileMember[];
}

export type ConstantPool = ReturnType<typeof readPool>;

/** The structure of chapter 4 of the Java Virtual Machine Specification. */
export function parseClassFile(bytes: Buffer): ClassFile {
  const input = new ByteReader(bytes);
  if (input.u4() !== 0xcafebabe) throw new Error("not a class file");
  input.skip(4); // The version.

  const pool = readPool(input);
  const readMember = (): ClassFileMember => ({
    flags: input.u2(),
    name: pool.text(input.u2()),
    descriptor: pool.text(input.u2()),
    attributes: readAttributes(input, pool),
  });

  // The parts are read in the order in which they are stored.
  const flags = input.u2();
  const name = pool.className(input.u2());
  const base = input.u2();
  return {
    pool,
    flags,
    name,
    base: base ? pool.className(base) : undefined,
    interfaces: input.readList(input.u2(), () => pool.className(input.u2())),
    fields: input.readList(input.u2(), readMember),
    methods: input.readList(input.u2(), readMember),
    attributes: readAttributes(input, pool),
  };
}

export const readAttributes = (input: ByteReader, pool: ConstantPool) =>
  new Map(input.readList(input.u2(), () => [pool.text(input.u2()), input.take(input.u4())] as const));

/** The entries of an attribute that is a counted table; none where it is absent. */
export function readAttributeTable<T>(
  { attributes }: Pick<ClassFilePart, "attributes">,
  name: string,
  entry: (input: ByteReader) => T,
): T[] {
  const bytes = attributes.get(name);
  if (!bytes) return [];
  const input = new ByteReader(bytes);
  return input.readList(input.u2(), () => entry(input));
}

const [UTF8, INTEGER, FLOAT, LONG, DOUBLE] = [1, 3, 4, 5, 6];
/** The size of each kind of constant, by its tag. A UTF8 constant gives its own size, and other zeros are no tag. */
const CONSTANT_BYTES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

/** Notes only where each constant starts, since few of them are ever needed. */
function readPool(input: ByteReader) {
  const { bytes } = input;
  const starts: number[] = [];
  const count = input.u2();
  for (let index = 1; index < count; index++) {
    const tag = input.u1();
    if (tag !== UTF8 && !CONSTANT_BYTES[tag]) throw new Error(`unknown constant tag ${tag}`);
    starts[index] = input.position;
    input.skip(CONSTANT_BYTES[tag] || input.u2());
    // These two take up two places in the pool.
    if (tag === LONG || tag === DOUBLE) index++;
  }

  const getStart = (index: number) => starts[index] ?? bytes.length;
  const readReferencedText = (index: number) => text(bytes.readUInt16BE(getStart(index)));

  function text(index: number): string {
    const start = getStart(index) + 2;
    return decodeModifiedUtf8(bytes.subarray(start, start + bytes.readUInt16BE(start - 2)));
  }

  function value(index: number): string | number | bigint {
    const start = getStart(index);
    const tag = bytes[start - 1];
    if (tag === INTEGER) return bytes.readInt32BE(start);
    if (tag === FLOAT) return bytes.readFloatBE(start);
    if (tag === LONG) return bytes.readBigInt64BE(start);
    return tag === DOUBLE ? bytes.readDoubleBE(start) : readReferencedText(index);
  }

  return { text, value, className: (index: number) => readReferencedText(index).replaceAll("/", ".") };
}

/** Class files spell NUL and each half of a surrogate pair in ways that UTF-8 forbids. */
function decodeModifiedUtf8(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\xc0-\xdf].|[\xe0-\xef]../gs, (sequence) => {
    let unit = sequence.charCodeAt(0) & (sequence.length === 2 ? 0x1f : 0x0f);
    for (const byte of sequence.slice(1)) unit = (unit << 6) | (byte.charCodeAt(0) & 0x3f);
    return String.fromCharCode(unit);
  });
}
