/** Reads through a buffer. Reading past its end throws a RangeError, which is how damage shows. */
export class ByteReader {
  readonly bytes: Buffer;
  position: number;

  constructor(bytes: Buffer, at = 0) {
    this.bytes = bytes;
    this.position = at;
  }

  /** `u1`, `u2` and `u4` read an unsigned integer of that many bytes. The JVM's specification names them so. */
  u1 = () => this.bytes.readUInt8(this.skip(1));
  /** Big-endian, as class files are. */
  u2 = () => this.bytes.readUInt16BE(this.skip(2));
  u4 = () => this.bytes.readUInt32BE(this.skip(4));
  peek = () => this.bytes.readUInt8(this.position);
  take = (length: number) => this.bytes.subarray(this.skip(length), this.position);

  /** Moves on, and returns the position before the move. */
  skip(length: number): number {
    if (this.position + length > this.bytes.length) throw new RangeError("the data ends too early");
    this.position += length;
    return this.position - length;
  }

  /** Every item takes at least a byte, so a damaged count cannot ask for more than is there. */
  readList<T>(count: number, item: (index: number) => T): T[] {
    if (count > this.bytes.length - this.position) throw new RangeError("a count is larger than the data");
    return Array.from({ length: count }, (_, index) => item(index));
  }

  /** .NET's unsigned integer of one, two or four bytes (ECMA-335 II.23.2). */
  readCompressed(): number {
    const first = this.peek();
    if (first < 0x80) return this.u1();
    return first < 0xc0 ? this.u2() & 0x3fff : this.u4() & 0x1fffffff;
  }
}
