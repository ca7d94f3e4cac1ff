import { setImmediate as breathe } from "node:timers/promises";
import { type Catalog, select } from "./catalog.ts";
import { isPlatformType } from "./declaration.ts";
import { type Effort, likeness, reporter } from "./files.ts";
import { m } from "./messages.ts";
import type { ReadTypes } from "./shelf.ts";

type Index = Catalog & { shelf: ReadTypes };

/** The members of the platform's types whose name contains the keyword, the closest first. The first call indexes them. */
export async function findMembers(keyword: string, index: Index, effort: Effort) {
  const holders = index.files.filter(({ platform }) => platform).reverse();
  const files = [...new Map(holders.map((file) => [likeness(file.path), file])).values()].reverse();
  await indexMembers({ ...index, files }, effort);
  const wanted = keyword.toLowerCase();
  const ours = new Set(files.map(({ id }) => id));
  return select<[number, string]>(index.database, "file, names", "members WHERE instr(lower(names), ?)", wanted)
    .flatMap(([file, names]) => (ours.has(file) ? names.split("\n") : []))
    .flatMap((line) => {
      const [type = "", ...members] = line.split(" ");
      return members.filter((member) => member.toLowerCase().includes(wanted)).map((member) => ({ member, type }));
    })
    .sort((a, b) => a.member.length - b.member.length || a.type.length - b.type.length);
}

/** One row a file, and in it one line a type: its id, then its members' names. */
async function indexMembers({ database, files, shelf }: Index, effort: Effort) {
  const indexed = new Set(select<[number]>(database, "file", "members").flat());
  const pending = files.filter(({ id }) => !indexed.has(id));
  const report = reporter(effort, pending.length, m.indexingMembers);
  for (const [done, { id, path }] of pending.entries()) {
    report(done);
    const lines = shelf(path, isPlatformType)
      .filter(({ visible }) => visible)
      .map(({ id, members }) => [
        id,
        ...new Set(members.flatMap(({ kind, name }) => (kind === "constructor" ? [] : name))),
      ]);
    const names = lines.map((line) => line.join(" ")).join("\n");
    database.prepare("INSERT OR REPLACE INTO members VALUES (?, ?)").run([id, names]);
    await breathe();
  }
}
