import { say } from "../../../../core/language.ts";
import { findClasses } from "../../model/classes.ts";
import { findImports, findPackage } from "../../model/imports.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { isLauncher, PLATFORM_BASE } from "../../platform/plugins.ts";
import type { CheckRule, Hit } from "../../rule.ts";

/** A wildcard import is allowed for a package with at least this many segments. */
const WILDCARD_DEPTH = 5;
/** A package with a capital letter, with only one segment, or below the platform's or Java's own. */
const BAD_PACKAGE = /[A-Z]|^(?:kd\.bos|javax?|sun)\.|^\w+$/;

export const namingConvention: CheckRule = {
  name: "naming-convention",
  severity: "note",
  reason: say(
    "通配符导入会带来同名类冲突；包名和类名后缀让人一眼看出插件的归属和类型。",
    "A wildcard import invites clashes of names, and the package and the suffix tell whose plugin it is and of what kind.",
  ),
  fix: say(
    "逐个导入类；包名用小写的“开发商.项目.云.应用”；插件类名以 Plugin 等类型后缀结尾。",
    "Import each class. Name packages developer.project.cloud.app in lower case, and end a plugin's name with its kind, such as BillPlugin.",
  ),
  message: (what) => say(`${what} 不符合命名规范。`, `${what} does not follow the naming convention.`),
  examples: {
    java: {
      failing: "import kd.bos.form.*;",
      clean: "import kd.bos.form.IFormView;",
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    return [...checkImports(file), ...checkPackage(file), ...findClasses(file).flatMap(checkClassName)];
  },
};

const checkImports = (file: SourceFile): Hit[] =>
  findImports(file)
    .filter(({ alias, target }) => !alias && target.split(".").length < WILDCARD_DEPTH)
    .map(({ node, target }) => ({
      at: node,
      message: say(`通配符导入 ${target}.*。`, `${target}.* is a wildcard import.`),
    }));

function checkPackage(file: SourceFile): Hit[] {
  const name = findPackage(file);
  return name && BAD_PACKAGE.test(name.text) ? [{ at: name, what: `package ${name.text}` }] : [];
}

function checkClassName(type: Node): Hit[] {
  const { name, supers: [base] = [] } = type.as("class") ?? {};
  if (!name || !PLATFORM_BASE.test(base?.text ?? "") || /(?:Plug[iI]n|Op|Task|Validator)$/.test(name.text)) return [];

  const message = say(`类名 ${name.text} 没有以插件类型结尾。`, `${name.text} does not end with its kind of plugin.`);
  return [{ at: name, message }];
}
