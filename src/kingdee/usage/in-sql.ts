import { type SqlToken, tokenize } from "../ksql/syntax/tokens.ts";
import type { Access } from "./use.ts";

/** What a column is there for after each keyword. In `set` it is written only on the left of an `=`. */
const CLAUSES = new Map<string, Access | "set">([
  ...["WHERE", "ON", "HAVING"].map((word) => [word, "filter"] as const),
  ...["SELECT", "FROM", "JOIN", "BY", "VALUES", "USING"].map((word) => [word, "read"] as const),
  ...["CREATE", "ALTER"].map((word) => [word, "define"] as const),
  ["INSERT", "write"],
  ["SET", "set"],
]);

/** The tokens of a script or a condition that `isWanted` picks, each with what is done to a column in that place. */
export function findInSql(text: string, isWanted: (token: SqlToken) => boolean, start: Access = "read") {
  const found: { offset: number; access: Access }[] = [];
  // One entry for each open bracket, so that a subquery's clauses end with it.
  const levels = [{ clause: start as Access | "set", isTarget: false }];
  for (const token of tokenize(text)) {
    const level = levels.at(-1);
    if (!level) break;
    const clause = CLAUSES.get(token.key);
    if (token.kind === "separator") levels.splice(0, levels.length, { clause: start, isTarget: false });
    else if (clause) Object.assign(level, { clause, isTarget: clause === "set" });
    else if (token.key === "(") levels.push({ ...level });
    else if (token.key === ")" && levels.length > 1) levels.pop();
    else if (token.key === "=") level.isTarget = false;
    // A comma starts the next assignment only at the level of the SET itself.
    else if (token.key === "," && levels.at(-2)?.clause !== "set") level.isTarget = true;
    else if (isWanted(token)) {
      const inAssignment = level.isTarget ? "write" : "read";
      found.push({ offset: token.offset, access: level.clause === "set" ? inAssignment : level.clause });
    }
  }
  return found;
}

export const isColumnAmong = (columns: ReadonlySet<string>, { kind, text }: SqlToken): boolean =>
  (kind === "word" && columns.has(text.toLowerCase())) ||
  (kind === "quoted" && columns.has(text.slice(1, -1).toLowerCase()));
