import { CHINESE_PART, type Design, type DesignSource, type Element, isTrueFlag, LAYOUT_SUFFIX } from "../design.ts";
import { asSingleton, mapTags, readElement, readPlugin } from "./elements.ts";
import { EXTENSION_DEV_TYPE, type MetadataRow, readMetadataRow, splitIds, toLanguagePart } from "./row.ts";
import { findDescendant, listChildrenAt, readChildText, type XmlNode } from "./xml.ts";

const NAMED = { Key: "key", Name: "name", TableName: "table" } as const;
const HEAD = mapTags({ ...NAMED, dbRoute: "route", PkFieldName: "primaryKey", PkId: "oid", Template: "template" });
const ENTRY = mapTags({ ...NAMED, ParentId: "owner", ParentEntryId: "owner", EntryPkFieldName: "primaryKey" });
const FIELD = mapTags({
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
const OPTION = mapTags({ Value: "key", Caption: "name", statuskey: "key", statusname: "name" });
const OPERATION = mapTags({ Key: "key", Name: "name", OperationType: "type" });
const PLUGIN = mapTags({ Enabled: "enabled" });
const PAGES = { ListMeta: "list", MobListMeta: "mobile", MobMeta: "mobile" };

/** An EntityMetadata or FormMetadata element. What it states itself wins over its row. */
export function readCosmicDesign(root: XmlNode, beside: MetadataRow, source: DesignSource): Design {
  const own = readMetadataRow(root.children.map(({ tag, text }) => [tag, text]));
  const row = { ...beside, ...own };
  const items = listChildrenAt(root, "Items");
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
    const part = toLanguagePart(isEntity ? row.locale : row.locale + LAYOUT_SUFFIX);
    const elements = part === CHINESE_PART ? items.flatMap(readEntityElements).flatMap(toTranslation) : [];
    return { ...design, part, ancestors: [], elements };
  }

  // A layout may show another form's entity, and then inherits that form's fields.
  const borrowed = !isEntity && row.entity !== id ? row.entity : undefined;
  const isExtension = row.master !== id && (row.devType ?? EXTENSION_DEV_TYPE) === EXTENSION_DEV_TYPE;
  return {
    ...design,
    part: isEntity ? "entity" : "layout",
    subsystem: row.subsystem,
    ancestors: [...new Set([...splitIds(row.inheritPath), ...splitIds(row.parent), ...splitIds(borrowed)])],
    extends: isExtension ? row.master : undefined,
    enabled: row.enabled === undefined ? undefined : isTrueFlag(row.enabled),
    borrowsEntity: borrowed ? true : undefined,
    elements: isEntity ? items.flatMap(readEntityElements) : readPagePlugins(root, "form"),
  };
}

const isHead = ({ tag }: XmlNode) => tag.endsWith("Entity") && !tag.includes("Entry");

function readEntityElements(node: XmlNode): Element[] {
  if (node.tag.endsWith("Field")) {
    const options = [...listChildrenAt(node, "Items"), ...listChildrenAt(node, "StatusItems")]
      .filter(({ tag }) => tag === "ComboItem" || tag === "StatusItem")
      .map((option) => readElement("option", option, OPTION));
    return [readElement("field", node, FIELD, options)];
  }
  if (!isHead(node)) return node.tag.endsWith("Entity") ? [readElement("entity", node, ENTRY)] : [];
  const head = readElement("head", node, HEAD);
  const operations = listChildrenAt(node, "Operations").map((operation) =>
    readElement("operation", operation, OPERATION, readPlugins(operation, "operation")),
  );
  return [asSingleton({ ...head, values: { oid: node.oid, ...head.values } }), ...operations];
}

const readPlugins = (node: XmlNode, place: string) =>
  listChildrenAt(node, "Plugins").map((plugin) => readPlugin(plugin, PLUGIN, place));

function readPagePlugins(page: XmlNode | undefined, place: string): Element[] {
  return listChildrenAt(page, "Items")
    .filter(({ tag }) => tag.endsWith("FormAp"))
    .flatMap((form) => [
      ...readPlugins(form, place),
      ...Object.entries(PAGES).flatMap(([tag, inner]) =>
        readPagePlugins(findDescendant(form, tag, "FormMetadata"), inner),
      ),
    ]);
}

/** A language file changes names and nothing else. */
function toTranslation({ kind, id, values, children = [] }: Element): Element[] {
  if (kind === "plugin" || kind === "head") return [];
  return [
    { kind, id, action: "edit", values: { name: values.name || undefined }, children: children.flatMap(toTranslation) },
  ];
}
