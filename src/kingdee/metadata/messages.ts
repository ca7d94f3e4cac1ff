import { composeText, type Phrase, say } from "../../core/language.ts";

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const CATALOGUE = {
  stored: say("已存入项目资料库", "the project's catalogue is updated"),
  unchanged: say("没有内容存入项目资料库", "nothing went into the project's catalogue"),
  dryRun: say("预览，未保存", "a dry run stores nothing"),
};

export const m = {
  cosmic: say("苍穹平台", "Cosmic"),
  enterprise: say("企业版", "Enterprise"),
  kinds: { head: say("单据头", "head"), entry: say("分录", "entry"), subEntry: say("子分录", "sub-entry") },
  places: {
    form: say("表单插件", "form plugin"),
    list: say("列表插件", "list plugin"),
    mobile: say("移动端插件", "mobile plugin"),
    builder: say("表单构建插件", "form builder plugin"),
  },
  onOperation: (key: string) => say(`操作 ${key}`, `operation ${key}`),
  disabled: say("已禁用", "disabled"),
  notMarkedEnabled: say("未标记为启用", "not marked as enabled"),
  extension: (original: string) => say(`${original} 的扩展`, `extends ${original}`),
  fieldCount: (fields: number) => say(`${fields} 个字段`, count(fields, "field")),
  missingCount: (ancestors: number) => say(`缺少 ${ancestors} 个祖先`, `${count(ancestors, "ancestor")} missing`),
  missingAncestors: (ids: readonly string[]) =>
    say(
      `缺少祖先：${ids.join(", ")}。它们添加或修改的字段未体现；请导出这些 id 的元数据并解析。`,
      `Missing ancestors: ${ids.join(", ")}. What they add or change is not shown; export the metadata with these ids and parse it.`,
    ),
  originalUnknown: (id: string) =>
    say(
      `扩展不含原表单的标识和字段，不能作为原表单的证据。请导出并解析：SELECT * FROM t_meta_entitydesign WHERE fid = '${id}'`,
      `An extension has neither its original's form id nor its fields, so it is no evidence for that form. Export and parse: SELECT * FROM t_meta_entitydesign WHERE fid = '${id}'`,
    ),
  parentUnknown: say(
    "输入没有说明父对象，继承的字段可能不全。请提供 baseObjectId=（FBASEOBJECTID），或连同该列一起导出。",
    "The input does not name the parent, so inherited fields may be missing. Pass baseObjectId= (FBASEOBJECTID), or export that column too.",
  ),
  unresolvedEdits: (edits: number) =>
    say(`有 ${edits} 处修改找不到对应的字段或实体。`, `${count(edits, "edit")} found no field or entity to change.`),
  roughTables: say(
    "此来源不区分拆分表：写 SQL 之前请用 kd_table 或导出的元数据确认列在哪张表。",
    "This source does not show split tables: before writing SQL, confirm a column's table with kd_table or an export.",
  ),
  noProperties: say(
    "此来源不含属性名，所以无法检查 DynamicObject 的取值。请改用字段标识（Model.GetValue，或 BusinessInfo.GetField(标识).PropertyName），或用 kd_metadata_parse 解析 FKERNELXML。",
    "This source gives no property names, so DynamicObject access cannot be checked. Go by the key (Model.GetValue, or BusinessInfo.GetField(key).PropertyName), or parse the FKERNELXML with kd_metadata_parse.",
  ),
  cosmicAccess: say(
    "插件、DynamicObject 和 QFilter 使用标识；SQL/KSQL 使用表名和列名。",
    "Plugins, DynamicObject and QFilter use the key; SQL and KSQL use the table and column.",
  ),
  enterpriseAccess: say(
    "Model、View 和 WebAPI 使用标识；DynamicObject 使用属性名；SQL 使用表名和列名。",
    "Model, View and the Web API use the key; DynamicObject uses the property; SQL uses the table and column.",
  ),
  legend: (property: boolean, sql: boolean) =>
    say(
      `  标识${property ? " | 属性名" : ""} | 名称 | 类型${sql ? " | 表.列" : ""}`,
      `  key${property ? " | property" : ""} | name | type${sql ? " | table.column" : ""}`,
    ),
  unknownEntity: say("[?] 所属实体在缺少的祖先里", "[?] in an entity of a missing ancestor"),
  property: (name: string) => say(`属性名 ${name}`, `property ${name}`),
  table: (name: string) => say(`表 ${name}`, `table ${name}`),
  primaryKey: (name: string) => say(`主键 ${name}`, `primary key ${name}`),
  required: say("必录", "required"),
  addedBy: (formId: string) => say(`由 ${formId} 添加`, `added by ${formId}`),
  noColumn: say("没有列", "no column"),
  columnNotStated: say("列名未说明", "column not stated"),
  ownTable: (table: string) => say(`独立的表 ${table}`, `own table ${table}`),
  moreFields: (more: number) =>
    say(`还有 ${more} 个字段未显示，请用 fuzzy= 筛选。`, `${more} more fields are not shown. Narrow them with fuzzy=.`),
  noFieldMatches: say("没有字段符合筛选条件。", "No field matches the filter."),
  operations: (list: string) => say(`操作：${list}`, `Operations: ${list}`),
  plugins: say("插件：", "Plugins:"),
  chooseOne: (hidden: number) =>
    say(
      `${hidden ? `还有 ${hidden} 个表单未显示。` : ""}用 form= 查看其中一个的字段。`,
      `${hidden ? `${hidden} more forms are not shown. ` : ""}Pass form= to see the fields of one.`,
    ),
  parsed: (forms: number, unread: number, catalogue: keyof typeof CATALOGUE) =>
    say(
      `解析了 ${forms} 个表单${unread ? `，${unread} 个文件无法读取` : ""}；${CATALOGUE[catalogue].zh}。`,
      `Parsed ${count(forms, "form")}${unread ? `, and refused ${count(unread, "file")}` : ""}; ${CATALOGUE[catalogue].en}.`,
    ),
  writtenByModel: (paths: readonly string[]) =>
    say(
      `${paths.join(", ")} 是模型写的，检查时不会采用。请由用户从系统重新导出。`,
      `The model wrote ${paths.join(", ")}, so no check will rely on it. The user should export it from the system.`,
    ),
  keptEarlier: say(
    "项目资料库里已有这个表单，来自另一份元数据，未被替换。如确需替换，请由用户执行这次解析。",
    "The catalogue has this form from other metadata, and keeps that. To replace it, the user should make this call.",
  ),
  replaced: (formId: string, earlier: string, later: string) =>
    say(
      `${earlier} 和 ${later} 都是 ${formId}，以后者为准。`,
      `${earlier} and ${later} both hold ${formId}; the latter counts.`,
    ),
  evidenceTitle: (path: string) => say(`# 数据源：${path}\n`, `# Data source: ${path}\n`),
  forOneForm: (parameter: string) =>
    say(
      `输入里有多个表单，${parameter} 只适用于一个。请用 form= 指定。`,
      `The input has several forms, and ${parameter} is for one. Choose it with form=.`,
    ),
  anotherForm: (label: string, stated: string, given: string) =>
    say(
      `${label} 是 ${stated} 的元数据，不是 ${given} 的。请检查文件，或去掉该参数。`,
      `${label} is the metadata of ${stated}, not of ${given}. Check the file, or leave the parameter out.`,
    ),
  notInInput: (form: string, path: string, known: readonly string[]) =>
    say(
      `${path} 中没有 ${form}。其中有：${known.join(", ")}`,
      `${path} has no form ${form}. It has: ${known.join(", ")}`,
    ),
  badPattern: (pattern: string) =>
    say(
      `typeFilter ${pattern} 不是有效的正则表达式。例如：combo|check`,
      `typeFilter ${pattern} is not a regular expression. An example: combo|check`,
    ),
  slowPattern: (pattern: string) =>
    say(`正则表达式 ${pattern} 耗时过长，请简化。`, `The pattern ${pattern} takes too long. Simplify it.`),
  sourcesChanged: (paths: readonly string[]) =>
    say(
      `${paths.join(", ")} 在解析之后已变化或被删除，不能作为证据。请用 kd_metadata_parse 重新解析它，或它所在的目录。`,
      `${paths.join(", ")} changed or went after it was parsed, so it is no evidence. Parse it, or its folder, again with kd_metadata_parse.`,
    ),
  registrationTitle: say(
    "### 新插件的注册情况（依据已解析的元数据）\n",
    "### Registration of new plugins, by the parsed metadata\n",
  ),
  registeredOn: (form: string, place: Phrase) =>
    composeText((t) => `${t(say(`已注册在 ${form}：`, `registered on ${form}: `))}${t(place)}${t(say("。", "."))}`),
  notRegistered: (form: string, sources: string) =>
    say(
      `未注册在 ${form}（${sources}）。在设计器中注册之前，它不会运行。`,
      `not registered on ${form} (${sources}). It will not run until it is registered in the designer.`,
    ),
  sourcesInPlan: (paths: readonly string[]) =>
    say(
      `${paths.join(", ")} 是本次改动的一部分，不是系统的导出：部署之后其中的注册才生效。`,
      `${paths.join(", ")} is part of this change and no export of the system: what it registers holds only once it is deployed.`,
    ),
  layoutNotParsed: say(
    "只解析了操作插件；表单和列表插件在 .dym 或 t_meta_formdesign 中。",
    "Only operation plugins were parsed; form and list plugins are in the .dym or in t_meta_formdesign.",
  ),
  registrationUnknown: say(
    "是否已注册未知：没有解析过列出目标表单插件的元数据。请在设计器中注册，导出后用 kd_metadata_parse 确认。",
    "registration unknown: no parsed metadata lists the target form's plugins. Register it in the designer, then confirm with kd_metadata_parse on an export.",
  ),
};
