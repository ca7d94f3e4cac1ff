import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every package that has code in the bundle. */
export function collectNotices(chunks) {
  const roots = chunks.flatMap(({ moduleIds = [] }) =>
    moduleIds.flatMap((id) => id.match(/^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/) ?? []),
  );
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
