// What Word and Excel files share: a zip of XML parts that name one another through relationships.
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { SaxesParser } from "saxes";
import { fromBufferPromise } from "yauzl";
import { Failure } from "../../core/failure.ts";
import { decodeText } from "../../core/text.ts";
import { m } from "./messages.ts";

/** Names are without their prefix, which differs between the programs that write these files. */
export interface OfficeElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: OfficeElement[];
  text: string;
}

export interface Relationship {
  /** The last word of its type, such as `styles`. */
  kind: string;
  /** A part's name, or an outside address. */
  target: string;
}

export interface OfficeFile {
  pictures: number;
  /** Undefined where there is no such part. Elements that `take` returns true for are left out of the tree. */
  parse(part: string | undefined, take?: (element: OfficeElement) => boolean): OfficeElement | undefined;
  /** By their ids. Those of the file itself belong to the part "". */
  relationships(part: string): Map<string, Relationship>;
}

export const MAX_UNPACKED_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 200;

export const tooMuchText = (source: string): Failure =>
  new Failure("invalid_input", m.unpacksTooLarge(source, MAX_UNPACKED_BYTES / 2 ** 20));

export async function openOfficeFile(bytes: Buffer, source: string): Promise<OfficeFile> {
  const parts = await unpack(bytes, source);
  const parse: OfficeFile["parse"] = (part, take) => {
    const xml = parts.get(part?.toLowerCase() ?? "");
    return xml && parseXml(decodeText(xml)?.text ?? "", take);
  };
  return {
    pictures: [...parts.keys()].filter((name) => /(?:^|\/)media\/[^/]+$/.test(name)).length,
    parse,
    relationships(part) {
      const folder = posix.dirname(part);
      const listed = parse(posix.join(folder, "_rels", `${posix.basename(part)}.rels`))?.children ?? [];
      return new Map(
        listed.map(({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => {
          const inside = posix.join(Target.startsWith("/") ? "." : folder, Target.replaceAll("\\", "/"));
          return [Id, { kind: posix.basename(Type), target: TargetMode === "External" ? Target : inside }];
        }),
      );
    },
  };
}

export const findPart = (relationships: Map<string, Relationship>, kind: string): string | undefined =>
  [...relationships.values()].find((relationship) => relationship.kind === kind)?.target;

/** Every part by its name; only XML is unpacked. The library stops at a part that outgrows the size it declares. */
async function unpack(bytes: Buffer, source: string): Promise<Map<string, Buffer | undefined>> {
  const parts = new Map<string, Buffer | undefined>();
  const zip = await fromBufferPromise(bytes);
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    const isXml = /\.(?:xml|rels)$/i.test(entry.fileName);
    if (isXml) unpacked += entry.uncompressedSize;
    if (unpacked > MAX_UNPACKED_BYTES) throw tooMuchText(source);
    parts.set(entry.fileName.toLowerCase(), isXml ? await buffer(await zip.openReadStreamPromise(entry)) : undefined);
  }
  return parts;
}

const withoutPrefix = (name: string) => name.slice(name.indexOf(":") + 1);

function parseXml(xml: string, take?: (element: OfficeElement) => boolean): OfficeElement | undefined {
  const top: OfficeElement = { name: "", attributes: {}, children: [], text: "" };
  const open = [top];
  const parser = new SaxesParser();
  const addText = (text: string) => {
    (open.at(-1) ?? top).text += text;
  };
  parser.on("opentag", (tag) => {
    if (open.length > MAX_DEPTH) throw new Error(`The XML has more than ${MAX_DEPTH} levels.`);
    const attributes: OfficeElement["attributes"] = {};
    for (const name in tag.attributes) attributes[withoutPrefix(name)] = tag.attributes[name];
    open.push({ name: withoutPrefix(tag.name), attributes, children: [], text: "" });
  });
  parser.on("closetag", () => {
    const element = open.pop() ?? top;
    if (!take?.(element)) open.at(-1)?.children.push(element);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(xml).close();
  return top.children[0];
}

/** The first element down a path of names. */
export function findChild(parent: OfficeElement | undefined, ...path: string[]): OfficeElement | undefined {
  let element = parent;
  for (const name of path) element = element?.children.find((child) => child.name === name);
  return element;
}

export const findChildren = (parent: OfficeElement | undefined, name: string): OfficeElement[] =>
  parent?.children.filter((child) => child.name === name) ?? [];

/** The `val` of the first element down a path of names. */
export const readValue = (parent: OfficeElement | undefined, ...path: string[]): string | undefined =>
  findChild(parent, ...path)?.attributes.val;

export const isXmlTrue = (value: string | undefined): boolean => value === "1" || value === "true" || value === "on";

/** A property such as `<strike/>` is on by being there, unless its value says otherwise. */
export function readSwitch(properties: OfficeElement | undefined, name: string): boolean | undefined {
  const element = findChild(properties, name);
  return element && isXmlTrue(element.attributes.val ?? "true");
}
