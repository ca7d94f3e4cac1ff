import { setImmediate as breathe } from "node:timers/promises";
import { type Catalog, selectRows } from "./catalog.ts";
import { isPlatformType } from "./declaration.ts";
import { createProgressReporter, getCopyKey, type ProgressContext } from "./files.ts";
import type { TypeReader } from "./library-reader.ts";
import { m } from "./messages.ts";

type Index = Catalog & { shelf: TypeReader };

/** The members of the platform's types whose name contains the keyword, the closest first. The first call indexes them. */
export async function findMembers(keyword: string, index: Index, effort: ProgressContext) {
  const holders = index.files.filter(({ platform }) => platform).reverse();
  const files = [...new Map(holders.map((file) => [getCopyKey(file.path), file])).values()].reverse();
  await indexMembers({ ...index, files }, effort);
  const wanted = keyword.toLowerCase();
  const ours = new Set(files.map(({ id }) => id));
  return selectRows<[number, string]>(index.database, "file, names", "members WHERE instr(lower(names), ?)", wanted)
    .flatMap(([file, names]) => (ours.has(file) ? names.split("\n") : []))
    .flatMap((line) => {
      const [type = "", ...members] = line.split(" ");
      return members.filter((member) => member.toLowerCase().includes(wanted)).map((member) => ({ member, type }));
    })
    .sort((a, b) => a.member.length - b.member.length || a.type.length - b.type.length);
}

/** One row a file, and in it one line a type: its id, then its members' names. */
async function indexMembers({ database, files, shelf }: Index, effort: ProgressContext) {
  const indexed = new Set(selectRows<[number]>(database, "file", "members").flat());
  const pending = files.filter(({ id }) => !indexed.has(id));
  const report = createProgressReporter(effort, pending.length, m.indexingMembers);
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
