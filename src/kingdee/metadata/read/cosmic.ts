import { CHINESE, type Design, type DesignSource, type Element, isTrue, OF_LAYOUT } from "../design.ts";
import { readElement, readPlugin, single, vocabulary } from "./elements.ts";
import { idsIn, languagePart, type MetadataRow, readMetadataRow } from "./row.ts";
import { child, childrenAt, readChildText, type XmlNode } from "./xml.ts";

const NAMED = { Key: "key", Name: "name", TableName: "table" } as const;
const HEAD = vocabulary({ ...NAMED, dbRoute: "route", PkFieldName: "primaryKey", PkId: "oid", Template: "template" });
const ENTRY = vocabulary({ ...NAMED, ParentId: "owner", ParentEntryId: "owner", EntryPkFieldName: "primaryKey" });
const FIELD = vocabulary({
  ...NAMED,
  FieldName: "column",
  Suffix: "suffix",
  ParentId: "owner",
  MustInput: "required",
  MaxLength: "length",
  Precision: "precision",
  Scale: "scale",
  BaseEntityId: "lookup",
  GL: "alsoInMain",
  StartDateFieldKey: "startKey",
  StartDateFieldName: "startColumn",
  EndDateFieldKey: "endKey",
  EndDateFieldName: "endColumn",
});
const OPTION = vocabulary({ Value: "key", Caption: "name", statuskey: "key", statusname: "name" });
const OPERATION = vocabulary({ Key: "key", Name: "name", OperationType: "type" });
const PLUGIN = vocabulary({ Enabled: "enabled" });
const PAGES = { ListMeta: "list", MobListMeta: "mobile", MobMeta: "mobile" };

/** An EntityMetadata or FormMetadata element. What it states itself wins over its row. */
export function cosmicDesign(root: XmlNode, beside: MetadataRow, source: DesignSource): Design {
  const own = readMetadataRow(root.children.map(({ tag, text }) => [tag, text]));
  const row = { ...beside, ...own };
  const items = childrenAt(root, "Items");
  const isEntity = root.tag === "EntityMetadata";
  const formId = row.number ?? readChildText(isEntity ? items.find(isHead) : root, "Key");
  const id = row.id ?? formId ?? source.label;
  const design = {
    family: "cosmic",
    id,
    formId,
    name: row.name,
    saved: Number(row.version) || undefined,
    source,
  } as const;
  // A query that joins the names gives a locale beside the design too, but only a design has an Id.
  if (row.locale && !own.id) {
    const part = languagePart(isEntity ? row.locale : row.locale + OF_LAYOUT);
    const elements = part === CHINESE ? items.flatMap(entityElements).flatMap(translationOf) : [];
    return { ...design, part, ancestors: [], elements };
  }
  const borrowed = !isEntity && row.entity !== id ? row.entity : undefined;
  return {
    ...design,
    part: isEntity ? "entity" : "layout",
    subsystem: row.subsystem,
    ancestors: [...new Set([...idsIn(row.inheritPath), ...idsIn(row.parent), ...idsIn(borrowed)])],
    extends: row.master !== id && (row.devType ?? "2") === "2" ? row.master : undefined,
    enabled: row.enabled === undefined ? undefined : isTrue(row.enabled),
    borrowsEntity: borrowed ? true : undefined,
    elements: isEntity ? items.flatMap(entityElements) : pagePlugins(root, "form"),
  };
}

const isHead = ({ tag }: XmlNode) => tag.endsWith("Entity") && !tag.includes("Entry");

function entityElements(node: XmlNode): Element[] {
  if (node.tag.endsWith("Field")) {
    const options = [...childrenAt(node, "Items"), ...childrenAt(node, "StatusItems")]
      .filter(({ tag }) => tag === "ComboItem" || tag === "StatusItem")
      .map((option) => readElement("option", option, OPTION));
    return [readElement("field", node, FIELD, options)];
  }
  if (!isHead(node)) return node.tag.endsWith("Entity") ? [readElement("entity", node, ENTRY)] : [];
  const head = readElement("head", node, HEAD);
  const operations = childrenAt(node, "Operations").map((operation) =>
    readElement("operation", operation, OPERATION, pluginsOf(operation, "operation")),
  );
  return [single({ ...head, values: { oid: node.oid, ...head.values } }), ...operations];
}

const pluginsOf = (node: XmlNode, place: string) =>
  childrenAt(node, "Plugins").map((plugin) => readPlugin(plugin, PLUGIN, place));

function pagePlugins(page: XmlNode | undefined, place: string): Element[] {
  return childrenAt(page, "Items")
    .filter(({ tag }) => tag.endsWith("FormAp"))
    .flatMap((form) => [
      ...pluginsOf(form, place),
      ...Object.entries(PAGES).flatMap(([tag, inner]) => pagePlugins(child(form, tag, "FormMetadata"), inner)),
    ]);
}

/** A language file changes names and nothing else. */
function translationOf({ kind, id, values, children = [] }: Element): Element[] {
  if (kind === "plugin" || kind === "head") return [];
  return [
    { kind, id, action: "edit", values: { name: values.name || undefined }, children: children.flatMap(translationOf) },
  ];
}
