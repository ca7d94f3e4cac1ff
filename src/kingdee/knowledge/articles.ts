import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resolvePackageFile } from "../../core/package.ts";
import type { Family } from "../product.ts";
import { m } from "./messages.ts";
import type { Passage } from "./rank.ts";

/** An article is a "# title" line, a "Keywords:" line, a "Checked:" line, and then its text. */
const LAYOUT = /^# (.+)\s+Keywords: (.+)\s+Checked: (.+)\s+([\s\S]+)/;

/** The bundled articles of one platform, or of both, and those that hold for either. */
export function readArticles(family: Family | undefined): Passage[] {
  const root = resolvePackageFile("assets/knowledge");
  const symptoms = readSymptoms(join(root, "symptoms.txt"));

  function readArticle(folder: string, name: string): Passage {
    const id = `${folder}/${name.replace(/\.md$/, "")}`;
    const content = readFileSync(join(root, folder, name), "utf8");
    const [, title = "", keywords = "", checked = "", text = ""] = LAYOUT.exec(content) ?? [];
    return { title, keywords, symptoms: symptoms.get(id), text: text.trim(), source: describeSource(id, checked) };
  }

  const folders = family ? [family, "common"] : ["cosmic", "enterprise", "common"];
  return folders.flatMap((folder) => readdirSync(join(root, folder)).map((name) => readArticle(folder, name)));
}

/**
 * The file lists articles' ids in brackets, and below them the ways that people describe the problem.
 * Symptoms are kept apart from the articles because people describe a fault alike on both platforms.
 */
function readSymptoms(path: string): Map<string, string> {
  const symptoms = new Map<string, string>();
  for (const [, ids = "", phrases] of readFileSync(path, "utf8").matchAll(/^\[(.+)\]([^[]+)/gm)) {
    for (const id of ids.split(" ")) symptoms.set(id, `${symptoms.get(id) ?? ""}${phrases}`);
  }
  return symptoms;
}

function describeSource(id: string, checked: string) {
  if (checked === "read") return m.readArticle(id);
  return checked === "-" ? m.untestedArticle(id) : m.article(id, checked);
}
