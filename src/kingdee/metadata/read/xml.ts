import { SaxesParser } from "saxes";
import { Failure } from "../../../core/failure.ts";
import { m } from "./messages.ts";

export interface XmlNode {
  tag: string;
  action: string | undefined;
  oid: string | undefined;
  text: string;
  children: XmlNode[];
}

const MAX_XML_DEPTH = 200;

/** The whole document or a Failure with the position. The parser never reads a DTD, so no entity is ever resolved. */
export function parseXml(text: string, label: string): XmlNode {
  const parser = new SaxesParser();
  const top: XmlNode = { tag: "", action: undefined, oid: undefined, text: "", children: [] };
  const open = [top];
  // A copy from a query tool often starts with blank lines, which XML forbids before the declaration.
  const body = text.trimStart();
  const refuse = (reason: string) => {
    const line = parser.line + text.slice(0, text.length - body.length).split("\n").length - 1;
    return new Failure("invalid_input", m.malformedXml(`${label}:${line}:${parser.column}`, reason));
  };
  const append = (piece: string) => {
    const node = open[open.length - 1];
    if (node && !node.children.length) node.text += piece;
  };
  parser.on("error", ({ message }) => {
    throw refuse(message.replace(/^\d+:\d+: |\.$/g, ""));
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length > MAX_XML_DEPTH) throw refuse(`more than ${MAX_XML_DEPTH} levels`);
    const node = { tag: name, action: attributes.action, oid: attributes.oid, text: "", children: [] };
    open[open.length - 1]?.children.push(node);
    open.push(node);
  });
  parser.on("closetag", () => void open.pop());
  parser.on("text", append);
  parser.on("cdata", append);
  parser.write(body).close();
  return top;
}

export const findDescendant = (node: XmlNode | undefined, ...path: string[]): XmlNode | undefined =>
  path.reduce((at, tag) => at?.children.find((candidate) => candidate.tag === tag), node);

export const listChildrenAt = (node: XmlNode | undefined, ...path: string[]): XmlNode[] =>
  findDescendant(node, ...path)?.children ?? [];

/** A direct child's text; undefined where it is absent or empty. */
export const readChildText = (node: XmlNode | undefined, tag: string): string | undefined =>
  findDescendant(node, tag)?.text.trim() || undefined;
