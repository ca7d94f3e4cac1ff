const CLI_DIRECTORY = 14;

/** The metadata streams of a PE file by name (ECMA-335 II.24 and II.25); undefined for a native library. */
export function readMetadataStreams(image: Buffer): Map<string, Buffer> | undefined {
  if (image.toString("latin1", 0, 2) !== "MZ") throw new Error("not a DLL");
  const header = image.readUInt32LE(0x3c);
  if (image.readUInt32LE(header) !== 0x4550) throw new Error("no PE header");
  const optional = header + 24;
  const directories = optional + (image.readUInt16LE(optional) === 0x20b ? 112 : 96);
  const cli =
    image.readUInt32LE(directories - 4) > CLI_DIRECTORY && image.readUInt32LE(directories + CLI_DIRECTORY * 8);
  if (!cli) return undefined;

  function at(address: number): Buffer {
    const sections = optional + image.readUInt16LE(header + 20);
    for (let index = 0; index < image.readUInt16LE(header + 6); index++) {
      const section = sections + index * 40;
      const offset = address - image.readUInt32LE(section + 12);
      if (offset >= 0 && offset < image.readUInt32LE(section + 16)) {
        return image.subarray(image.readUInt32LE(section + 20) + offset);
      }
    }
    throw new Error("the metadata lies in no section");
  }

  const root = at(at(cli).readUInt32LE(8));
  if (root.toString("latin1", 0, 4) !== "BSJB") throw new Error("no metadata signature");
  const streams = new Map<string, Buffer>();
  let position = 20 + root.readUInt32LE(12);
  for (let left = root.readUInt16LE(position - 2); left > 0; left--) {
    const [offset, size] = [root.readUInt32LE(position), root.readUInt32LE(position + 4)];
    if (offset + size > root.length) throw new Error("the data ends too early");
    const name = root.toString("latin1", position + 8, root.indexOf(0, position + 8));
    if (!streams.has(name)) streams.set(name, root.subarray(offset, offset + size));
    position += 8 + ((name.length + 4) & ~3);
  }
  return streams;
}
