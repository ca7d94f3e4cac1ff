// Writes assets/knowledge/usage.tsv: the Cosmic types and members that public projects use.
// Usage: npx tsx scripts/knowledge/usage.ts CHECKOUTS
import { writeFileSync } from "node:fs";
import { listUsedMembers, readPublicProjects, stripCommentsAndStrings } from "./projects.ts";

const types = new Map<string, { files: number; repositories: Set<string>; members: Map<string, number> }>();
for (const { repository, texts } of readPublicProjects(process.argv[2] ?? "", /\.java$/)) {
  for (const code of new Set(texts.map(stripCommentsAndStrings))) {
    const used = listUsedMembers(code);
    for (const [, name = "", simple] of code.matchAll(/^import (kd\.(?:bos|sdk)\.[\w.]+\.([A-Z]\w*));/gm)) {
      const type = types.get(name) ?? { files: 0, repositories: new Set(), members: new Map() };
      types.set(name, type);
      type.files++;
      type.repositories.add(repository);
      for (const [owner, member] of used)
        if (owner === simple) type.members.set(member, (type.members.get(member) ?? 0) + 1);
    }
  }
}
const rows = [...types]
  .sort(([a], [b]) => a.localeCompare(b, "en"))
  .map(([name, { files, repositories, members }]) => {
    const commonest = [...members].sort((a, b) => b[1] - a[1]).map(([member]) => member);
    return [name, files, [...repositories].slice(0, 2).join(", "), commonest.join(" ")].join("\t");
  });
writeFileSync("assets/knowledge/usage.tsv", `${rows.join("\n")}\n`);
