import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { m as findingMessages } from "../findings/messages.ts";
import { byPlace } from "../findings/report.ts";
import type { KingdeeContext } from "../module.ts";
import { m } from "./messages.ts";
import { findFieldNames } from "./names.ts";
import type { UsageArguments } from "./parameters.ts";
import { searchUses } from "./search.ts";
import type { Access } from "./use.ts";
import { ACCESSES, type Use } from "./use.ts";

/** The limit is for each kind of access. A common field has hundreds of reads, which must not push out its few writes. */
const MAX_FOR_A_MODEL = 25;

export async function runUsage(args: UsageArguments, context: KingdeeContext, call: ToolContext): Promise<ToolResult> {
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

  const limit = call.origin === "model" ? MAX_FOR_A_MODEL : Number.POSITIVE_INFINITY;
  const summary = m.summary(field, uses.length, new Set(uses.map(({ path }) => path)).size);
  const text: Phrase = joinPhrases([
    ...ACCESSES.flatMap((access) => describeGroup(access, uses, limit)),
    ...unchecked.slice(0, limit).map(({ path, reason }) => findingMessages.uncheckedFile(path, reason)),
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

/** A heading and a line for each use of one kind, or nothing if there is none. */
function describeGroup(access: Access, uses: Use[], limit: number): Phrase[] {
  const group = uses.filter((use) => use.access === access);
  if (group.length === 0) return [];

  const lines = [joinPhrases([m.access[access], `(${group.length})`], " "), ...group.slice(0, limit).map(formatUse)];
  return group.length > limit ? [...lines, m.more(group.length - limit)] : lines;
}

/** For example: `src/Card.java:21 [Card.propertyChanged → total] getModel().setValue(Keys.QTY, sum);` */
function formatUse({ path, line, plugin, event, method, via, code }: Use): string {
  const reach = event && event !== method ? `${event} → ${method}` : method;
  const place = [plugin, reach].filter(Boolean).join(".");
  const carrier = via && !code.includes(via) ? via : undefined;
  const where = [place, carrier].filter(Boolean).join(", ");
  return `  ${path}:${line}${where && ` [${where}]`} ${code}`;
}
