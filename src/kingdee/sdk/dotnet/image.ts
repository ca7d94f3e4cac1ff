// Finds the .NET metadata inside a DLL, which is a PE file. The offsets are those of ECMA-335 II.24.2 and II.25.2.

const PE_HEADER_POINTER = 0x3c;
const PE_SIGNATURE = 0x4550;
const PE_HEADER_BYTES = 24;
const MAGIC_OF_64_BIT = 0x20b;
const SECTION_HEADER_BYTES = 40;
/** Which of the data directories points to the CLI header. Each directory takes eight bytes. */
const CLI_DIRECTORY = 14;

/** The metadata streams by name. A native library has none, and gives undefined. */
export function readMetadataStreams(image: Buffer): Map<string, Buffer> | undefined {
  if (image.toString("latin1", 0, 2) !== "MZ") throw new Error("not a DLL");
  const peHeader = image.readUInt32LE(PE_HEADER_POINTER);
  if (image.readUInt32LE(peHeader) !== PE_SIGNATURE) throw new Error("no PE header");

  const optionalHeader = peHeader + PE_HEADER_BYTES;
  const is64Bit = image.readUInt16LE(optionalHeader) === MAGIC_OF_64_BIT;
  const directories = optionalHeader + (is64Bit ? 112 : 96);
  const directoryCount = image.readUInt32LE(directories - 4);
  if (directoryCount <= CLI_DIRECTORY) return undefined;

  const cliAddress = image.readUInt32LE(directories + CLI_DIRECTORY * 8);
  if (!cliAddress) return undefined;

  const metadataAddress = sliceAtAddress(image, peHeader, cliAddress).readUInt32LE(8);
  return readStreams(sliceAtAddress(image, peHeader, metadataAddress));
}

/** An address is a position in memory once the DLL is loaded. The section headers map it to a position in the file. */
function sliceAtAddress(image: Buffer, peHeader: number, address: number): Buffer {
  const sectionCount = image.readUInt16LE(peHeader + 6);
  const optionalHeaderBytes = image.readUInt16LE(peHeader + 20);
  const firstSection = peHeader + PE_HEADER_BYTES + optionalHeaderBytes;

  for (let index = 0; index < sectionCount; index++) {
    const section = firstSection + index * SECTION_HEADER_BYTES;
    const offset = address - image.readUInt32LE(section + 12);
    const size = image.readUInt32LE(section + 16);
    const startInFile = image.readUInt32LE(section + 20);
    if (offset >= 0 && offset < size) return image.subarray(startInFile + offset);
  }
  throw new Error("the metadata lies in no section");
}

function readStreams(root: Buffer): Map<string, Buffer> {
  if (root.toString("latin1", 0, 4) !== "BSJB") throw new Error("no metadata signature");

  const versionBytes = root.readUInt32LE(12);
  let position = 20 + versionBytes;
  const streamCount = root.readUInt16LE(position - 2);

  const streams = new Map<string, Buffer>();
  for (let index = 0; index < streamCount; index++) {
    const offset = root.readUInt32LE(position);
    const size = root.readUInt32LE(position + 4);
    if (offset + size > root.length) throw new Error("the data ends too early");

    const name = root.toString("latin1", position + 8, root.indexOf(0, position + 8));
    if (!streams.has(name)) streams.set(name, root.subarray(offset, offset + size));

    // The name ends in a zero byte, and is padded to a multiple of four.
    position += 8 + Math.ceil((name.length + 1) / 4) * 4;
  }
  return streams;
}
