import { say } from "../../../../core/language.ts";
import { getDeclaredName, getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { getTypeInPackages } from "../../model/types.ts";
import { listFields } from "../../model/variables.ts";
import { PLATFORM_BASE } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

const RESOURCES =
  /^(?:DataSet|Connection|ResultSet|(?:Prepared)?Statement|Socket|(?!ByteArray)\w*(?:In|Out)putStream|(?:Buffered|File|InputStream|OutputStream|Print)?(?:Reader|Writer))$/;

export const resourceAsField: CheckRule = {
  name: "resource-as-field",
  severity: "error",
  reason: say(
    "插件对象在每次交互时都会重建，字段里的 DataSet、流或连接没有人关闭，也不会保留到下一次请求。",
    "Plugin objects are rebuilt for each interaction, so a DataSet, stream or connection in a field is neither closed nor there next time.",
  ),
  fix: say("改为局部变量，并用 try-with-resources 关闭。", "Make it a local variable in a try-with-resources."),
  message: (what) =>
    say(`插件字段 ${what} 持有需要关闭的资源。`, `The plugin's field ${what} holds a resource that must be closed.`),
  examples: {
    java: {
      failing: `
public class StockFormPlugin extends AbstractFormPlugin {
    private DataSet rows;
}`,
      clean: `
public class StockFormPlugin extends AbstractFormPlugin {
    boolean hasRows() {
        try (DataSet rows = load()) {
            return rows.hasNext();
        }
    }
}`,
    },
  },
  check: (file) =>
    listFields(file)
      .filter(
        ({ name }) =>
          RESOURCES.test(getTypeInPackages(/^(?:kd|java)\./, name) ?? "") && isPlugin(getEnclosingClass(name)),
      )
      .map(({ name }) => ({ at: name, what: name.text })),
};

const isPlugin = (type: Node) =>
  type.kind !== "class" ||
  [getDeclaredName(type), ...listSupertypes(type)].some((name) => PLATFORM_BASE.test(name) || /plugin$/i.test(name));
