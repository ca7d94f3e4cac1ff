import { type BilingualText, say } from "../../core/language.ts";
import type { Access } from "./use.ts";

export const m = {
  notAKey: (field: string) =>
    say(
      `“${field}”不是字段标识。请给出一个标识或列名，例如 field=demo_qty；可用 kd_metadata_parse 按名称查找。`,
      `"${field}" is not a field key. Give one key or column, such as field=demo_qty; kd_metadata_parse finds it by its name.`,
    ),
  outside: (path: string) =>
    say(`${path} 不在项目中。请在那个目录下运行。`, `${path} is outside the project. Run this in that folder.`),
  noSuchPath: (path: string) => say(`${path} 不存在，请检查路径。`, `${path} does not exist. Check the path.`),
  access: {
    write: say("写入", "Written"),
    filter: say("用作过滤条件", "Filtered on"),
    read: say("读取", "Read"),
    prepare: say("在 onPreparePropertys 中声明", "Declared in onPreparePropertys"),
    compare: say("比较标识（如在值更新事件中）", "Key compared, as in a change event"),
    control: say("操作控件", "Its control used"),
    other: say("传给其他方法", "Passed on"),
    define: say("定义", "Defined"),
  } satisfies Record<Access, BilingualText>,
  more: (left: number) => say(`  另有 ${left} 处，可用 path 缩小范围。`, `  ${left} more; narrow it with path.`),
  guessed: (columns: string) =>
    say(
      `元数据中没有这个字段的列名，SQL 是按 ${columns} 查找的。用 kd_metadata_parse 导入表单后更准确。`,
      `No metadata gives this field's column, so SQL was searched for ${columns}. Import the form with kd_metadata_parse to be sure.`,
    ),
  unseen: say(
    "不包括：运行时拼出的标识，以及配置在元数据中的规则和脚本。其他表单的同名字段也会列出。",
    "Not seen: keys that are built at run time, and rules and scripts inside metadata. Another form's field with this key is listed too.",
  ),
  summary: (field: string, uses: number, files: number) =>
    say(
      `${field}：${files} 个文件中有 ${uses} 处使用。`,
      `${field}: ${uses} use${uses === 1 ? "" : "s"} in ${files} file${files === 1 ? "" : "s"}.`,
    ),
};
