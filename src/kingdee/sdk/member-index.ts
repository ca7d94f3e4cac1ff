// Finds members by name where no type is given. That means reading every type, so the names are indexed on first use.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { groupBy } from "../../core/groups.ts";
import { type Catalog, type IndexedFile, selectRows } from "./catalog.ts";
import { type Declaration, isPlatformType } from "./declaration.ts";
import { createProgressReporter, getCopyKey, type ProgressContext } from "./files.ts";
import type { TypeReader } from "./library-reader.ts";
import { m } from "./messages.ts";

export type ReadableCatalog = Catalog & { readTypes: TypeReader };

/** The members of the platform's types whose name contains the keyword, the shortest name first. */
export async function findMembers(keyword: string, catalog: ReadableCatalog, call: ProgressContext) {
  const files = dropCopies(catalog.files.filter(({ platform }) => platform > 0));
  await indexMembers({ ...catalog, files }, call);

  const wanted = keyword.toLowerCase();
  const fileIds = new Set(files.map(({ id }) => id));
  const matching = "members WHERE instr(lower(names), ?)";
  const lines = selectRows<[number, string]>(catalog.database, "file, names", matching, wanted)
    .filter(([fileId]) => fileIds.has(fileId))
    .flatMap(([, names]) => names.split("\n"));

  const hits = lines.flatMap((line) => {
    const [type = "", ...members] = line.split(" ");
    return members.filter((member) => member.toLowerCase().includes(wanted)).map((member) => ({ member, type }));
  });
  return hits.sort((a, b) => a.member.length - b.member.length || a.type.length - b.type.length);
}

const dropCopies = (files: IndexedFile[]): IndexedFile[] =>
  [...groupBy(files, ({ path }) => getCopyKey(path)).values()].flatMap((copies) => copies.slice(0, 1));

/** Each file gets one row, which has a line for each type. */
async function indexMembers({ database, files, readTypes }: ReadableCatalog, call: ProgressContext) {
  const indexed = new Set(selectRows<[number]>(database, "file", "members").flat());
  const pending = files.filter(({ id }) => !indexed.has(id));
  const reportProgress = createProgressReporter(call, pending.length, m.indexingMembers);

  for (const [done, { id, path }] of pending.entries()) {
    reportProgress(done);
    const types = readTypes(path, isPlatformType).filter(({ visible }) => visible);
    database.prepare("INSERT OR REPLACE INTO members VALUES (?, ?)").run([id, types.map(formatLine).join("\n")]);
    await yieldToEventLoop();
  }
}

/** A type's id and then its members' names: "kd.bos.form.IFormView close showMessage". */
function formatLine({ id, members }: Declaration): string {
  const names = members.filter(({ kind }) => kind !== "constructor").map(({ name }) => name);
  return [id, ...new Set(names)].join(" ");
}
