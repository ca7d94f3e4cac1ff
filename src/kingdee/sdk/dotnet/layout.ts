/**
 * Every metadata table in the order of its number, with its columns (ECMA-335 II.22). Finding one table takes the
 * size of all before it. A column is a number of bytes, a heap, a table, or one of the `CODED_INDEXES`.
 */
export const METADATA_TABLES = {
  Module: { generation: 2, name: "string", id: "guid", editId: "guid", baseId: "guid" },
  TypeRef: { scope: "ResolutionScope", name: "string", namespace: "string" },
  TypeDef: { flags: 4, name: "string", namespace: "string", base: "TypeDefOrRef", fields: "Field", methods: "Method" },
  FieldPtr: { field: "Field" },
  Field: { flags: 2, name: "string", signature: "blob" },
  MethodPtr: { method: "Method" },
  Method: { address: 4, implementation: 2, flags: 2, name: "string", signature: "blob", parameters: "Param" },
  ParamPtr: { parameter: "Param" },
  Param: { flags: 2, sequence: 2, name: "string" },
  InterfaceImpl: { owner: "TypeDef", contract: "TypeDefOrRef" },
  MemberRef: { owner: "MemberRefParent", name: "string", signature: "blob" },
  Constant: { type: 2, owner: "HasConstant", value: "blob" },
  CustomAttribute: { owner: "HasCustomAttribute", creator: "CustomAttributeType", value: "blob" },
  FieldMarshal: { owner: "HasFieldMarshal", type: "blob" },
  DeclSecurity: { action: 2, owner: "HasDeclSecurity", permissions: "blob" },
  ClassLayout: { packing: 2, size: 4, owner: "TypeDef" },
  FieldLayout: { offset: 4, field: "Field" },
  StandAloneSig: { signature: "blob" },
  EventMap: { owner: "TypeDef", events: "Event" },
  EventPtr: { event: "Event" },
  Event: { flags: 2, name: "string", type: "TypeDefOrRef" },
  PropertyMap: { owner: "TypeDef", properties: "Property" },
  PropertyPtr: { property: "Property" },
  Property: { flags: 2, name: "string", signature: "blob" },
  MethodSemantics: { role: 2, method: "Method", owner: "HasSemantics" },
  MethodImpl: { owner: "TypeDef", body: "MethodDefOrRef", declaration: "MethodDefOrRef" },
  ModuleRef: { name: "string" },
  TypeSpec: { signature: "blob" },
  ImplMap: { flags: 2, member: "MemberForwarded", name: "string", scope: "ModuleRef" },
  FieldRva: { address: 4, field: "Field" },
  EditLog: { token: 4, action: 4 },
  EditMap: { token: 4 },
  Assembly: { hash: 4, version: 8, flags: 4, key: "blob", name: "string", culture: "string" },
  AssemblyProcessor: { processor: 4 },
  AssemblyOs: { platform: 4, version: 8 },
  AssemblyRef: { version: 8, flags: 4, key: "blob", name: "string", culture: "string", hash: "blob" },
  AssemblyRefProcessor: { processor: 4, assembly: "AssemblyRef" },
  AssemblyRefOs: { platform: 4, version: 8, assembly: "AssemblyRef" },
  File: { flags: 4, name: "string", hash: "blob" },
  ExportedType: { flags: 4, hint: 4, name: "string", namespace: "string", home: "Implementation" },
  ManifestResource: { offset: 4, flags: 4, name: "string", home: "Implementation" },
  NestedClass: { owner: "TypeDef", outer: "TypeDef" },
  GenericParam: { number: 2, flags: 2, owner: "TypeOrMethodDef", name: "string" },
  MethodSpec: { method: "MethodDefOrRef", arguments: "blob" },
  GenericParamConstraint: { owner: "GenericParam", bound: "TypeDefOrRef" },
} as const;

export type MetadataTableName = keyof typeof METADATA_TABLES;
export type Column<T extends MetadataTableName> = keyof (typeof METADATA_TABLES)[T] & string;

/** A coded column holds a row, and in its low bits a place in one of these lists (II.24.2.6). `-` is unused. */
export const CODED_INDEXES: Record<string, string> = {
  TypeDefOrRef: "TypeDef TypeRef TypeSpec",
  HasConstant: "Field Param Property",
  HasCustomAttribute:
    "Method Field TypeRef TypeDef Param InterfaceImpl MemberRef Module DeclSecurity Property Event StandAloneSig " +
    "ModuleRef TypeSpec Assembly AssemblyRef File ExportedType ManifestResource GenericParam " +
    "GenericParamConstraint MethodSpec",
  HasFieldMarshal: "Field Param",
  HasDeclSecurity: "TypeDef Method Assembly",
  MemberRefParent: "TypeDef TypeRef ModuleRef Method TypeSpec",
  HasSemantics: "Event Property",
  MethodDefOrRef: "Method MemberRef",
  MemberForwarded: "Field Method",
  Implementation: "File AssemblyRef ExportedType",
  CustomAttributeType: "- - Method MemberRef -",
  ResolutionScope: "Module ModuleRef AssemblyRef TypeRef",
  TypeOrMethodDef: "TypeDef Method",
};
