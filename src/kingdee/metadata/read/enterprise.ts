import { type Design, type DesignSource, type Element, isGuid } from "../design.ts";
import { asSingleton, mapTags, readElement, readPlugin } from "./elements.ts";
import { EXTENSION_DEV_TYPE, type MetadataRow, splitIds } from "./row.ts";
import { listChildrenAt, readChildText, type XmlNode } from "./xml.ts";

const NAMED = { Key: "key", Name: "name", TableName: "table" } as const;
const FORM = mapTags({ PkFieldName: "primaryKey" });
const ENTITY = mapTags({
  ...NAMED,
  EntryName: "property",
  EntryPkFieldName: "primaryKey",
  ParentEntityKey: "owner",
});
const FIELD = mapTags({
  ...NAMED,
  PropertyName: "property",
  FieldName: "column",
  Suffix: "suffix",
  EntityKey: "owner",
  MustInput: "required",
  LookUpObjectID: "lookup",
  EnumType: "enum",
});
const STATUS = mapTags({ StatusValue: "key", StatusName: "name" });
const OPERATION = mapTags({ Operation: "key", OperationName: "name", OperationId: "type" });
const PLUGIN = mapTags({ PlugInType: "type", IsEnabled: "enabled" });
const PAGES = { FormPlugins: "form", ListPlugins: "list", WebFormBuilderPlugins: "builder" };

/** A FormMetadata element that holds BusinessInfo. Its parent is known only from its row. */
export function readEnterpriseDesign(root: XmlNode, row: MetadataRow, source: DesignSource): Design {
  const nodes = listChildrenAt(root, "BusinessInfo", "BusinessInfo", "Elements");
  const form = nodes.find(({ tag }) => tag === "Form");
  const formId = row.id ?? readChildText(form, "Id") ?? row.number;
  // FINHERITPATH has the nearest ancestor first.
  const stated = [...new Set([...splitIds(row.inheritPath).reverse(), ...splitIds(row.parent)])];
  // The oid names the root template, whatever lies between.
  const template = form?.action === "edit" ? form.oid : undefined;
  const isExtension = row.devType ? row.devType === EXTENSION_DEV_TYPE : isGuid(formId ?? "");
  const hasParent = !form || template !== undefined;
  return {
    family: "enterprise",
    id: (formId ?? source.label).toLowerCase(),
    part: "entity",
    formId,
    name: row.name ?? readChildText(form, "Name"),
    subsystem: row.subsystem,
    ancestors: stated.length ? stated : splitIds(template),
    parentUnknown: hasParent && stated.length === 0 ? true : undefined,
    extends: isExtension ? stated.at(-1) : undefined,
    elements: nodes.flatMap(readElements),
    source,
  };
}

/** A row of T_META_LOOKUPCLASS, or of T_META_FORMENUMITEM with its caption. */
export function readEnterpriseReference(row: MetadataRow, source: DesignSource): Design | undefined {
  const { id, number: formId, table, value, caption } = row;
  if (!id) return undefined;
  const design = { family: "enterprise" as const, id: id.toLowerCase(), ancestors: [], source };
  if (formId && table) return { ...design, part: "lookup", formId, elements: [] };
  if (value === undefined || !caption) return undefined;
  return { ...design, part: "enum", elements: [{ kind: "option", id: value, values: { key: value, name: caption } }] };
}

function readElements(node: XmlNode): Element[] {
  if (node.tag === "HeadEntity") return [asSingleton(readElement("head", node, ENTITY))];
  if (node.tag.endsWith("Entity")) return [readElement("entity", node, ENTITY)];
  if (node.tag.endsWith("Field")) {
    const statuses = listChildrenAt(node, "StatusItems").map((status) => readElement("option", status, STATUS));
    return [readElement("field", node, FIELD, statuses)];
  }
  if (node.tag !== "Form") return [];
  return [
    asSingleton(readElement("form", node, FORM)),
    ...Object.entries(PAGES).flatMap(([tag, place]) => readPlugins(node, tag, place)),
    ...listChildrenAt(node, "FormOperations").map((operation) => {
      const element = readElement(
        "operation",
        operation,
        OPERATION,
        readPlugins(operation, "ServicePlugins", "operation"),
      );
      return element.action ? element : { ...element, values: { key: element.id, ...element.values } };
    }),
  ];
}

const readPlugins = (node: XmlNode, tag: string, place: string) =>
  listChildrenAt(node, tag).map((plugin) => readPlugin(plugin, PLUGIN, place));
