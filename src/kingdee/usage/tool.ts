import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { m as findingMessages } from "../findings/messages.ts";
import { byPlace } from "../findings/report.ts";
import type { SubjectContext } from "../subject.ts";
import type { UsageArguments } from "./index.ts";
import { m } from "./messages.ts";
import { findFieldNames } from "./names.ts";
import { searchUses } from "./search.ts";
import { ACCESSES, type Use } from "./use.ts";

/** Of each kind of access. A common field has hundreds of reads, which must not push out its few writes. */
const MOST_FOR_A_MODEL = 25;

export async function runUsage(args: UsageArguments, context: SubjectContext, call: ToolContext): Promise<ToolResult> {
  const { project } = context;
  const field = args.field.trim().split(".").at(-1) ?? "";
  if (!/^\w+$/.test(field)) throw new Failure("invalid_call", m.notAKey(args.field));
  const { path: within } = await locate(project.dir, args.path || ".");
  if (isAbsolute(within) || within.startsWith("..")) throw new Failure("invalid_call", m.outside(within));
  if (!existsSync(join(project.dir, within))) throw new Failure("not_found", m.noSuchPath(within));

  const names = await findFieldNames(field, project, (await context.target(args.product)).family);
  // Constants may be defined anywhere, so the whole project is searched, and `path` narrows the answer.
  const found = await searchUses(names, project, call.signal);
  const isWithin = ({ path }: { path: string }) => isInside(join(project.dir, within), join(project.dir, path));
  const uses = found.uses.filter(isWithin).sort(byPlace);
  const unchecked = found.unchecked.filter(isWithin);

  const most = call.origin === "model" ? MOST_FOR_A_MODEL : Number.POSITIVE_INFINITY;
  const groups = ACCESSES.map((access) => ({ access, own: uses.filter((use) => use.access === access) })).filter(
    ({ own }) => own.length > 0,
  );
  const summary = m.summary(field, uses.length, new Set(uses.map(({ path }) => path)).size);
  const text: Phrase = joinPhrases([
    ...groups.flatMap(({ access, own }) => [
      joinPhrases([m.access[access], `(${own.length})`], " "),
      ...own.slice(0, most).map(showUse),
      own.length > most && m.more(own.length - most),
    ]),
    ...unchecked.slice(0, most).map(({ path, reason }) => findingMessages.uncheckedFile(path, reason)),
    names.isGuessed && m.guessed([...names.columns].join(", ")),
    m.unseen,
    summary,
  ]);
  const data = {
    field,
    keys: [...names.keys],
    columns: [...names.columns],
    uses,
    unchecked: unchecked.map(({ path, reason }) => ({ path, reason: localize(reason, project.language) })),
  };
  return { text, summary, data };
}

function showUse({ path, line, plugin, event, method, via, code }: Use): string {
  const reach = event && event !== method ? `${event} → ${method}` : method;
  const where = [[plugin, reach].filter(Boolean).join("."), via && !code.includes(via) && via]
    .filter(Boolean)
    .join(", ");
  return `  ${path}:${line}${where && ` [${where}]`} ${code}`;
}
