// Checks the articles' SDK names against real code, and writes each article's "Checked:" line.
// Usage: npx tsx scripts/knowledge/verify.ts CHECKOUTS KINGDEE_DLLS COMPILER…
// COMPILER is Roslyn's csc with .NET Framework's references; mcs cannot load these DLLs.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listUsedMembers, readPublicProjects, stripCommentsAndStrings } from "./projects.ts";

const [checkouts = "", bin = "", compiler = "", ...options] = process.argv.slice(2);
const DLL_SOURCE = "Kingdee.BOS 7.3 DLLs";
const NAMESPACES = `System System.Linq System.Collections.Generic System.Transactions Newtonsoft.Json.Linq Kingdee.BOS
  .App.Data .Contracts .Contracts.Report .Core .Core.Bill.PlugIn .Core.BusinessFlow.PlugIn .Core.BusinessFlow.PlugIn.Args
  .Core.DynamicForm .Core.DynamicForm.PlugIn .Core.DynamicForm.PlugIn.Args .Core.List .Core.List.PlugIn
  .Core.DynamicForm.PlugIn.ControlModel .Core.Permission
  .Core.List.PlugIn.Args .Core.Metadata .Core.Metadata.ConvertElement.PlugIn .Core.Metadata.ConvertElement.PlugIn.Args
  .Core.Metadata.ConvertElement.ServiceArgs .Core.Report .Core.SqlBuilder .Core.Validation .Log .Orm .Orm.DataEntity
  .ServiceHelper .WebApi.Client`.split(/\s+/);

const collectWords = (text: string) => new Set(text.match(/[A-Za-z]\w*/g));
const dlls = readdirSync(bin).filter((name) => /^(?:Kingdee|Newtonsoft).*\.dll$/.test(name));
const dllNames = collectWords(dlls.map((name) => readFileSync(join(bin, name), "latin1")).join());
const javaProjects = readPublicProjects(checkouts, /\.java$/).map(({ repository, texts }) => ({
  repository,
  texts: texts.map(stripCommentsAndStrings),
}));
// Kingdee's own examples for KingScript call the Java SDK, so they vouch for what no Java project uses.
const scriptDocs = readPublicProjects(checkouts, /\.md$/).filter(({ repository }) => repository.startsWith("kingdee/"));
const javaSources = [...javaProjects.sort((a, b) => b.texts.length - a.texts.length), ...scriptDocs].map(
  ({ repository, texts }) => ({
    repository,
    names: new Set([
      ...collectWords(texts.join("\n")),
      ...texts.flatMap(listUsedMembers).map((pair) => pair.join(".")),
    ]),
  }),
);

for (const name of readdirSync("assets/knowledge", { recursive: true, encoding: "utf8" })) {
  if (name.endsWith(".md")) checkArticle(name);
}

function checkArticle(name: string): void {
  const path = join("assets/knowledge", name);
  const article = readFileSync(path, "utf8");
  // Its names were read in public code that is in no checkout and no DLL.
  if (/^Checked: read$/m.test(article)) return;

  const text = article.replace(/^Checked: .*\n/m, "");
  const prose = text.replace(/```.*?```/gs, "");
  const spans = prose.match(/`[^`]+`/g)?.join(" ") ?? "";
  const { sources, faults } = name.startsWith("enterprise")
    ? checkDotnet(extractCode(text, "csharp"), extractCode(text, "python"), spans)
    : checkJava(extractCode(text, "java"), spans);

  for (const fault of faults) console.error(`${name}: ${fault}`);
  if (faults.length) {
    process.exitCode = 1;
    return;
  }
  const checkedText = text.replace(/^Keywords: .*\n/m, (line) => `${line}Checked: ${sources.join(", ") || "-"}\n`);
  writeFileSync(path, checkedText);
}

function extractCode(text: string, language: string): string {
  const blocks = text.matchAll(new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs"));
  return [...blocks].map(([, code]) => code).join("\n");
}

/** Every type, call and override must occur in a source, and a static member on the very type that is named. */
function checkJava(example: string, spans: string) {
  const code = stripCommentsAndStrings(example);
  const own = new Set(code.match(/(?<=class |private void |abstract \w+ )\w+/g));
  const called = code.match(/\b[A-Z]\w+|(?<=\.)\w+|\w+(?=\()/g) ?? [];
  const statics = `${code} ${spans}`.match(/(?<![\w.])[A-Z]\w+\.(?!class)\w+/g) ?? [];
  const names = [...new Set([...called, ...collectWords(spans), ...statics])].filter((name) => !own.has(name));
  const found = names.map((name) => javaSources.find((source) => source.names.has(name))?.repository);
  return {
    sources: [...new Set(found.filter(Boolean))],
    faults: names.filter((_, at) => !found[at]).map((name) => `${name} occurs in no source`),
  };
}

/** A C# example must compile against the DLLs, and any other name must be in their metadata. */
function checkDotnet(example: string, script: string, spans: string) {
  const names = [...collectWords(spans), ...(script.match(/(?<=\.|def )[A-Z]\w+/g) ?? [])].filter(
    (name) => name !== "AddReference",
  );
  const faults = names.filter((name) => !dllNames.has(name)).map((name) => `${name} is in no DLL`);
  return {
    sources: example || names.length ? [DLL_SOURCE] : [],
    faults: [...faults, ...(example ? compile(example) : [])],
  };
}

function compile(example: string): string[] {
  const folder = mkdtempSync(join(tmpdir(), "kcode-article-"));
  const usings = NAMESPACES.map((name) => `using ${name.replace(/^\./, "Kingdee.BOS.")};`).join(" ");
  const type = example.startsWith("public class") ? example : `class Example : AbstractBillPlugIn { ${example} }`;
  writeFileSync(join(folder, "Example.cs"), `${usings} ${type}`);
  const args = [...options, "-t:library", ...dlls.map((name) => `-r:${join(bin, name)}`), "Example.cs"];
  const { status, stdout, error } = spawnSync(compiler, args, { cwd: folder, encoding: "utf8" });
  rmSync(folder, { recursive: true });
  if (error) throw error;
  return status === 0 ? [] : [stdout.trim()];
}
