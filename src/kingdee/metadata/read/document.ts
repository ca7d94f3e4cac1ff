import type { Design, DesignSource } from "../design.ts";
import { cosmicDesign } from "./cosmic.ts";
import { enterpriseDesign } from "./enterprise.ts";
import { type MetadataRow, readMetadataRow } from "./row.ts";
import { child, childrenAt, parseXml, type XmlNode } from "./xml.ts";

const ROOT_TAG = /(?:<|&lt;|\\u003[cC])(?:Deploy|Entity|Form)Metadata\b/;

/** Whether a file or cell is worth parsing. It says nothing about whether it is well formed. */
export const mentionsMetadata = (text: string): boolean => ROOT_TAG.test(text);

export const isXml = (text: string): boolean => /^\s*</.test(text);

/** Every design in an XML document, whatever wraps them. */
export const designsInXml = (text: string, row: MetadataRow, source: DesignSource): Design[] =>
  designsIn(parseXml(text, source.label), row, source);

function designsIn(node: XmlNode, row: MetadataRow, source: DesignSource): Design[] {
  // Both platforms call their root FormMetadata.
  if (node.tag === "FormMetadata" && child(node, "BusinessInfo")) return [enterpriseDesign(node, row, source)];
  if (node.tag === "EntityMetadata" || node.tag === "FormMetadata") {
    return node.children.length || row.locale ? [cosmicDesign(node, row, source)] : [];
  }
  if (!node.children.length) return holdsDesign(node.tag, node.text) ? designsInXml(node.text, row, source) : [];
  // A package's MasterId and Id are repeated, more exactly, beside each part.
  const beside = node.tag === "DeployMetadata" ? [] : node.children;
  // Enterprise's envelope keeps the row's columns one branch away from the form.
  const cells = [...childrenAt(node, "SQLData", "Comment"), ...beside].map(({ tag, text }) => [tag, text] as const);
  const inner = { ...row, ...readMetadataRow(cells) };
  return node.children.flatMap((part) => designsIn(part, inner, source));
}

/** A cell of a query's result. The shape of FKERNELXMLLANG is not known, so that one is left alone. */
export const holdsDesign = (column: string, text: string): boolean =>
  isXml(text) && !/^fkernelxmllang$/i.test(column) && (isDesignColumn(column) || mentionsMetadata(text));

export const isDesignColumn = (column: string): boolean => /^(?:fdata|fkernelxml)$/i.test(column);
