import { cachedPerFile } from "../model/cached.ts";
import { findClass, findClasses, findMethods, getEnclosingClass, listSupertypes } from "../model/classes.ts";
import { findImports, findPackage } from "../model/imports.ts";
import type { Node, SourceFile } from "../model/tree.ts";

/** The events of an operation plugin, on both platforms. */
export const OPERATION_EVENTS =
  /^(?:onPreparePropertys|onAddValidators|(?:before|after)ExecuteOperationTransaction|(?:begin|end)OperationTransaction|rollback(?:Operation|Data)|onReturnOperation|onPrepareOperationServiceOption)$/i;

/** The events that the base classes of Cosmic's form and list plugins declare. */
const FORM_EVENTS =
  /^(?:preOpenForm|initialize|registerListener|(?:afterC|c)reateNewData|afterLoadData|afterCopyData|(?:before|after)(?:BindData|DoOperation)|(?:beforeP|p)ropertyChanged|(?:beforeI|i)temClick|(?:beforeC|c)lick|(?:closed|confirm)CallBack|beforeClosed|destory|setFilter)$/;

/** The methods of a Java file that override a form's or an operation's event. A plain class has none. */
export const findEventMethods = (file: SourceFile): Node[] =>
  [...findMethods(file, FORM_EVENTS), ...findMethods(file, OPERATION_EVENTS)].filter(isInSubclass);

/** A snippet has no class, so there `@Override` shows it. */
function isInSubclass(method: Node): boolean {
  if (method.parent?.parent?.kind === "class") return getEnclosingClass(method).field("superclass") !== undefined;
  return method.parent === method.file.root && method.text.startsWith("@Override");
}

const OPERATION_BASES = /^(?:AbstractOperationServicePlugIn|AbstractValidator|IOperationServicePlugIn)$/;

/** The platform's own base classes, which register nothing and declare no fields for a plugin. */
export const PLATFORM_BASE =
  /^(?:Abstract(?:Mob\w+|Bill|Base|Form|List|TreeList|Report\w+|DynamicForm|OperationService|Convert|WriteBack|PrintService|Print)Plug[iI]n|StandardTreeListPlugin|BatchImportPlugin|AbstractValidator|AbstractTask)$/;

/** The file's operation plugins and validators: by their base class, or else by the events that they handle. */
export const findOperationClasses = cachedPerFile((file): Node[] => {
  const byBase = findClasses(file).filter((type) => listSupertypes(type).some((name) => OPERATION_BASES.test(name)));
  return [...new Set([...byBase, ...findMethods(file, OPERATION_EVENTS).map(getEnclosingClass)])];
});

/** Whether a class extends one that is in another file of the project, and so may do what this file does not show. */
export function hasHiddenBase(type: Node): boolean {
  const isInterface = (name: string) => /^I[A-Z]|Listener$|^(?:Plugin|Serializable)$/.test(name);
  return listSupertypes(type).some(
    (name) => !PLATFORM_BASE.test(name) && !isInterface(name) && !findClass(type.file, name),
  );
}

/**
 * Whether a file belongs to the project template's launcher. That runs only on a developer's machine and sets the
 * platform up by hand, so many rules leave it alone.
 */
export const isLauncher = cachedPerFile(
  (file): boolean =>
    /cosmic[.-]debug/.test(findPackage(file)?.text ?? file.path) ||
    findClass(file, "DebugApplication") !== undefined ||
    findImports(file).some(({ target }) =>
      /^kd\.bos\.service\.(?:webserver|bootstrap)\.|\.CosmicLauncher$/.test(target),
    ),
);
