import { type Design, type DesignSource, type Element, isGuid } from "../design.ts";
import { readElement, readPlugin, single, vocabulary } from "./elements.ts";
import { idsIn, type MetadataRow } from "./row.ts";
import { childrenAt, readChildText, type XmlNode } from "./xml.ts";

const NAMED = { Key: "key", Name: "name", TableName: "table" } as const;
const FORM = vocabulary({ PkFieldName: "primaryKey" });
const ENTITY = vocabulary({
  ...NAMED,
  EntryName: "property",
  EntryPkFieldName: "primaryKey",
  ParentEntityKey: "owner",
});
const FIELD = vocabulary({
  ...NAMED,
  PropertyName: "property",
  FieldName: "column",
  Suffix: "suffix",
  EntityKey: "owner",
  MustInput: "required",
  LookUpObjectID: "lookup",
  EnumType: "enum",
});
const STATUS = vocabulary({ StatusValue: "key", StatusName: "name" });
const OPERATION = vocabulary({ Operation: "key", OperationName: "name", OperationId: "type" });
const PLUGIN = vocabulary({ PlugInType: "type", IsEnabled: "enabled" });
const PAGES = { FormPlugins: "form", ListPlugins: "list", WebFormBuilderPlugins: "builder" };

/** A FormMetadata element that holds BusinessInfo. Its parent is known only from its row. */
export function enterpriseDesign(root: XmlNode, row: MetadataRow, source: DesignSource): Design {
  const nodes = childrenAt(root, "BusinessInfo", "BusinessInfo", "Elements");
  const form = nodes.find(({ tag }) => tag === "Form");
  const formId = row.id ?? readChildText(form, "Id") ?? row.number;
  // FINHERITPATH has the nearest ancestor first.
  const stated = [...new Set([...idsIn(row.inheritPath).reverse(), ...idsIn(row.parent)])];
  // The oid names the root template, whatever lies between.
  const template = form?.action === "edit" ? form.oid : undefined;
  const isExtension = row.devType ? row.devType === "2" : isGuid(formId ?? "");
  return {
    family: "enterprise",
    id: (formId ?? source.label).toLowerCase(),
    part: "entity",
    formId,
    name: row.name ?? readChildText(form, "Name"),
    subsystem: row.subsystem,
    ancestors: stated.length ? stated : idsIn(template),
    parentUnknown: (!stated.length && (!form || template !== undefined)) || undefined,
    extends: isExtension ? stated.at(-1) : undefined,
    elements: nodes.flatMap(elementsOf),
    source,
  };
}

/** A row of T_META_LOOKUPCLASS, or of T_META_FORMENUMITEM with its caption. */
export function enterpriseReference(row: MetadataRow, source: DesignSource): Design | undefined {
  const { id, number: formId, table, value, caption } = row;
  if (!id) return undefined;
  const design = { family: "enterprise" as const, id: id.toLowerCase(), ancestors: [], source };
  if (formId && table) return { ...design, part: "lookup", formId, elements: [] };
  if (value === undefined || !caption) return undefined;
  return { ...design, part: "enum", elements: [{ kind: "option", id: value, values: { key: value, name: caption } }] };
}

function elementsOf(node: XmlNode): Element[] {
  if (node.tag === "HeadEntity") return [single(readElement("head", node, ENTITY))];
  if (node.tag.endsWith("Entity")) return [readElement("entity", node, ENTITY)];
  if (node.tag.endsWith("Field")) {
    const statuses = childrenAt(node, "StatusItems").map((status) => readElement("option", status, STATUS));
    return [readElement("field", node, FIELD, statuses)];
  }
  if (node.tag !== "Form") return [];
  return [
    single(readElement("form", node, FORM)),
    ...Object.entries(PAGES).flatMap(([tag, place]) => pluginsOf(node, tag, place)),
    ...childrenAt(node, "FormOperations").map((operation) => {
      const element = readElement(
        "operation",
        operation,
        OPERATION,
        pluginsOf(operation, "ServicePlugins", "operation"),
      );
      return element.action ? element : { ...element, values: { key: element.id, ...element.values } };
    }),
  ];
}

const pluginsOf = (node: XmlNode, tag: string, place: string) =>
  childrenAt(node, tag).map((plugin) => readPlugin(plugin, PLUGIN, place));
