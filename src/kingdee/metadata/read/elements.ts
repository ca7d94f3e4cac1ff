import { digestScript, type Element, type ValueName } from "../design.ts";
import { readChildText, type XmlNode } from "./xml.ts";

/** Which child element holds which value. */
export type TagMap = ReadonlyMap<string, ValueName>;

export const mapTags = (tags: Record<string, ValueName>): TagMap => new Map(Object.entries(tags));

/** Reads direct children only: Key, Id and Name recur deeper with other meanings. */
export function readElement(kind: Element["kind"], node: XmlNode, tags: TagMap, children: Element[] = []): Element {
  const values: Element["values"] = kind === "field" || kind === "head" ? { tag: node.tag } : {};
  for (const { tag, action, text } of node.children) {
    const name = tags.get(tag);
    if (name) values[name] = action === "setnull" || action === "reset" ? null : text.trim();
  }
  const action = node.action === "edit" || node.action === "remove" ? node.action : undefined;
  const id = (action && node.oid) || readChildText(node, "Id") || values.key || "";
  return { kind, id, action, values, children: children.length ? children : undefined };
}

/** A plugin's identity is its class, which an edit gives only as its oid. */
export function readPlugin(node: XmlNode, tags: TagMap, place: string): Element {
  const element = readElement("plugin", node, tags);
  const registered = (element.action && node.oid) || readChildText(node, "ClassName") || "";
  const key = (readChildText(node, "ClassName") ?? registered).split(",")[0]?.trim();
  const text = readChildText(node, "PyScript");
  const script = text && digestScript(text);
  return { ...element, id: `${place} ${registered}`, values: { ...element.values, key, place, script } };
}

/** A form has one head and one Form element. Their oids differ from the ancestor's Id, so they are merged by kind. */
export const asSingleton = (element: Element): Element => ({ ...element, id: "", action: "edit" });
