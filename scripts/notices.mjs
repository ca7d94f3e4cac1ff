import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** "/kcode/node_modules/@scope/name/dist/a.js" gives "/kcode/node_modules/@scope/name". Made-up modules start with \0. */
const PACKAGE_FOLDER = /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of every package that has code in the bundle. */
export function collectNotices(chunks) {
  const moduleIds = chunks.flatMap((chunk) => chunk.moduleIds ?? []);
  const roots = moduleIds.flatMap((id) => id.match(PACKAGE_FOLDER) ?? []);

  const sections = [...new Set(roots)].map((root) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const texts = readdirSync(root)
      .filter((file) => /^(?:licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(root, file), "utf8").trim());
    const credit = author ? `, by ${author.name ?? author}` : "";
    return [`## ${name} ${version}`, `${license}${credit}`, ...texts].join("\n\n");
  });
  return `${["# Packages bundled in kcode", ...sections.sort()].join("\n\n")}\n`;
}
