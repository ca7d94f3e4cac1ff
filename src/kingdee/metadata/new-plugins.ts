import type { ChangedFile } from "../../core/profile.ts";
import type { SgNode } from "../../workspace/syntax.ts";
import { digestScript } from "./design.ts";

/** The base classes of plugins have "plugin" in their names. A validator has not, and needs no registration. */
const PLUGIN_BASE = /plugin/i;

/** An IronPython plugin has no class of its own: it reaches the platform through `clr` or `this`. */
const PYTHON_PLUGIN = /^[ \t]*(?:clr\.AddReference|from Kingdee\.)|\bthis\.(?:View|Model|Context)\b/m;

/** `key` is what the metadata knows it by: a class's full name, or the digest of a Python plugin's text. */
export interface NewPlugin {
  label: string;
  key: string;
}

/** A Python plugin is registered by pasting its text, so a changed one is new as well. */
export async function findNewPlugins(changes: readonly ChangedFile[]): Promise<NewPlugin[]> {
  const scripts = changes.flatMap(({ path, after = "" }) =>
    /\.py$/i.test(path) && PYTHON_PLUGIN.test(after) ? { label: path, key: digestScript(after) } : [],
  );
  return [...(await findNewClasses(changes)).map((name) => ({ label: name, key: name })), ...scripts];
}

/** The fully qualified Java and C# plugin classes that these changes add. */
async function findNewClasses(changes: readonly ChangedFile[]): Promise<string[]> {
  const sources = changes.filter(({ path, after }) => /\.(?:java|cs)$/i.test(path) && PLUGIN_BASE.test(after ?? ""));
  if (!sources.length) return [];
  const { parseSyntax } = await import("../../workspace/syntax.ts");
  return sources.flatMap(({ path, before = "", after = "" }) => {
    const grammar = /\.java$/i.test(path) ? "java" : "csharp";
    const earlier = listPluginClasses(parseSyntax(grammar, before));
    return listPluginClasses(parseSyntax(grammar, after)).filter((name) => !earlier.includes(name));
  });
}

function listPluginClasses(root: SgNode): string[] {
  const listChildren = (node: SgNode, ...kinds: string[]) =>
    node.children().filter((child) => kinds.includes(String(child.kind())));
  const readName = (node: SgNode) => listChildren(node, "scoped_identifier", "qualified_name", "identifier")[0]?.text();
  const fileScopes = listChildren(root, "package_declaration", "file_scoped_namespace_declaration");
  return root.findAll({ rule: { kind: "class_declaration" } }).flatMap((declared) => {
    const extendsPlugin = listChildren(declared, "superclass", "base_list").some((base) =>
      PLUGIN_BASE.test(base.text().split(".").at(-1) ?? ""),
    );
    const isAbstract = listChildren(declared, "modifiers", "modifier").some((word) => /\babstract\b/.test(word.text()));
    const around = declared.ancestors().reverse();
    if (!extendsPlugin || isAbstract || around.some((node) => node.kind() === "class_declaration")) return [];
    return [...fileScopes, ...around.filter((node) => node.kind() === "namespace_declaration"), declared]
      .map(readName)
      .join(".");
  });
}
