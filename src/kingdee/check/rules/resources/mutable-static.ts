import { say } from "../../../../core/language.ts";
import { findCallOn } from "../../model/calls.ts";
import { findCallers, getDeclaredName, getEnclosingBody, getEnclosingClass } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { findVariableUses, listFields, type Variable } from "../../model/variables.ts";
import { isLauncher } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

const CONTAINERS =
  /Map|List|Set|Queue|Deque|Stack|Vector|Dictionary|Hashtable|Properties|Collection|Bag|Atomic|StringBu|JSON|JObject|JArray/;
/** A type whose elements are containers too, such as `Map<String, List<Long>>`. */
const HOLDS_CONTAINERS = new RegExp(`[<,]\\s*\\w*(?:${CONTAINERS.source})\\w*[<>]`);
const MUTATORS =
  /^(?:(?:try)?(?:add|remove)\w*|put\w*|clear|set|compute\w*|merge|offer|push|enqueue|insert|append\w*|getOrAdd|\w*(?:in|de)crement\w*)$/i;

export const mutableStatic: CheckRule = {
  name: "mutable-static",
  severity: "error",
  reason: say(
    "静态字段由同一进程中的所有用户和账套共享，却不在节点之间共享：数据会串号、丢失或一直占用内存。",
    "A static field is shared by every user and data centre in the process, but not between nodes: data leaks across users, goes missing or piles up.",
  ),
  fix: say(
    "改用局部变量、页面缓存或平台的分布式缓存。",
    "Use a local variable, the page cache or the platform's distributed cache.",
  ),
  message: (what) => say(`静态字段 ${what} 在运行中被修改。`, `The static field ${what} is changed at run time.`),
  examples: {
    java: {
      failing: `
public class PriceFormPlugin extends AbstractFormPlugin {
    private static final Map<Long, BigDecimal> PRICES = new HashMap<>();
    void remember(Long id, BigDecimal price) { PRICES.put(id, price); }
}`,
      clean: `
public class PriceFormPlugin extends AbstractFormPlugin {
    private static final Map<String, String> UNITS = new HashMap<>();
    static { UNITS.put("kg", "kilogram"); }
}`,
    },
    csharp: {
      failing: `
public class OrderEdit : AbstractBillPlugIn {
    private static string lastNumber;
    void Remember(string number) { lastNumber = number; }
}`,
      clean: `
public class OrderEdit : AbstractBillPlugIn {
    private string lastNumber;
    void Remember(string number) { lastNumber = number; }
}`,
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    return listFields(file).flatMap((field) => {
      if (!isShared(field)) return [];
      if (/\b(?:final|readonly)\b/.test(field.modifiers) && !isContainer(field)) return [];
      const changes = findVariableUses(field).filter((use) => mutates(use, field) && !isInitialising(use));
      return changes.length > 0 ? { at: field.name, what: field.name.text, related: changes } : [];
    });
  },
};

const isShared = ({ modifiers, type }: Variable) =>
  /\bstatic\b/.test(modifiers) && !/ThreadStatic|ThreadLocal/.test(`${modifiers} ${type}`);

const INCREMENT = /^(?:\+\+|--)|(?:\+\+|--)$/;

const isContainer = ({ type = "" }: Variable) => CONTAINERS.test(type) || type.endsWith("]");

function mutates(use: Node, field: Variable): boolean {
  const target = use.parent?.as("index")?.receiver === use ? use.parent : use;
  const assignment = target.parent?.as("assign");
  if (assignment?.target === target) return !isSingleton(assignment.value);
  if (target.parent?.kind === "other" && INCREMENT.test(target.parent.text)) return true;

  const call = findCallOn(target);
  if (target === use && call?.name !== "get") return isContainer(field) && MUTATORS.test(call?.name ?? "");
  // An element counts only where it is a container too: a BigDecimal's `add` changes nothing.
  const change = call?.name === "get" ? findCallOn(call.node) : call;
  return HOLDS_CONTAINERS.test(field.type ?? "") && MUTATORS.test(change?.name ?? "");
}

/** An object that is made on first use, and from nothing that belongs to a user. */
function isSingleton(value: Node): boolean {
  const condition = value.closest("branch")?.as("branch")?.condition.text ?? "";
  return /==\s*null|null\s*==/.test(condition) && value.as("new")?.args.length === 0;
}

/** Static initialisers, and what only they call, run once before any user arrives. */
function isInitialising(use: Node): boolean {
  if (isInStaticInitialiser(use)) return true;
  const callers = findCallers(getEnclosingBody(use));
  return callers.length > 0 && callers.every(({ node }) => isInStaticInitialiser(node));
}

/** Java's is outside any method, and C#'s is a static constructor. */
function isInStaticInitialiser(node: Node): boolean {
  const method = node.closest("method");
  if (!method) return true;
  return getDeclaredName(method) === getDeclaredName(getEnclosingClass(node)) && /^\s*static\b/.test(method.text);
}
