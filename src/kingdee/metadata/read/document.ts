import type { Design, DesignSource } from "../design.ts";
import { readCosmicDesign } from "./cosmic.ts";
import { readEnterpriseDesign } from "./enterprise.ts";
import { type MetadataRow, readMetadataRow } from "./row.ts";
import { findDescendant, listChildrenAt, parseXml, type XmlNode } from "./xml.ts";

/** A metadata document's first tag, also where XML or JSON has escaped its bracket. */
const ROOT_TAG = /(?:<|&lt;|\\u003[cC])(?:Deploy|Entity|Form)Metadata\b/;

/** Whether a file or cell is worth parsing. It says nothing about whether it is well formed. */
export const mentionsMetadata = (text: string): boolean => ROOT_TAG.test(text);

export const isXml = (text: string): boolean => /^\s*</.test(text);

/** Every design in an XML document, whatever wraps them. */
export const readXmlDesigns = (text: string, row: MetadataRow, source: DesignSource): Design[] =>
  findDesigns(parseXml(text, source.label), row, source);

/** Walks down through wrappers. The simple children of each wrapper are taken as columns of the design's row. */
function findDesigns(node: XmlNode, row: MetadataRow, source: DesignSource): Design[] {
  // Both platforms call their root FormMetadata.
  if (node.tag === "FormMetadata" && findDescendant(node, "BusinessInfo"))
    return [readEnterpriseDesign(node, row, source)];
  if (node.tag === "EntityMetadata" || node.tag === "FormMetadata") {
    return node.children.length || row.locale ? [readCosmicDesign(node, row, source)] : [];
  }
  if (!node.children.length) return holdsDesign(node.tag, node.text) ? readXmlDesigns(node.text, row, source) : [];
  // A package's MasterId and Id are repeated, more exactly, beside each part.
  const beside = node.tag === "DeployMetadata" ? [] : node.children;
  // Enterprise's envelope keeps the row's columns one branch away from the form.
  const cells = [...listChildrenAt(node, "SQLData", "Comment"), ...beside].map(({ tag, text }) => [tag, text] as const);
  const inner = { ...row, ...readMetadataRow(cells) };
  return node.children.flatMap((part) => findDesigns(part, inner, source));
}

/** Whether a cell of a query's result holds a design. The shape of FKERNELXMLLANG is not known, so it is left alone. */
export const holdsDesign = (column: string, text: string): boolean =>
  isXml(text) && !/^fkernelxmllang$/i.test(column) && (isDesignColumn(column) || mentionsMetadata(text));

export const isDesignColumn = (column: string): boolean => /^(?:fdata|fkernelxml)$/i.test(column);
