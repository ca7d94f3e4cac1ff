// Nests a script's flat list of statements by IF, BEGIN and TRY.

import type { ParsedStatement } from "../syntax/script.ts";
import { findRoutineKeyword } from "../syntax/statements.ts";
import { tokenize } from "../syntax/tokens.ts";

export type ScriptBlock =
  | { kind: "statement"; statement: ParsedStatement }
  | { kind: "if"; statement: ParsedStatement; whenTrue: ScriptBlock[]; whenFalse: ScriptBlock[] }
  | { kind: "group"; body: ScriptBlock[] }
  /** A loop or a routine's definition, which is left out with its whole body. */
  | { kind: "skipped"; statement: ParsedStatement };

const MAX_DEPTH = 200;

/** START TRANSACTION, BEGIN TRAN or PostgreSQL's `BEGIN;`, as against the BEGIN of a block. */
export function startsTransaction({ start, nodes }: ParsedStatement, text: string): boolean {
  if (start.key !== "BEGIN") return start.key === "START";
  return /^(?:TRAN|WORK)/.test(nodes[1]?.key ?? "") || /^begin\s*;/i.test(text.slice(start.offset, start.offset + 20));
}

export function nestBlocks(statements: readonly ParsedStatement[], text: string): ScriptBlock[] {
  let index = 0;
  const nextKey = () => statements[index]?.start.key;

  function readBlock(depth: number): ScriptBlock[] {
    const statement = statements[index++];
    if (!statement) return [];
    const { start, nodes } = statement;
    if (depth > MAX_DEPTH) return [{ kind: "skipped", statement }];
    if (start.key === "IF") {
      const whenTrue = readBlock(depth + 1);
      const hasElse = nextKey() === "ELSE";
      if (hasElse) index++;
      return [{ kind: "if", statement, whenTrue, whenFalse: hasElse ? readBlock(depth + 1) : [] }];
    }
    if (start.key === "WHILE") {
      readBlock(depth + 1);
      return [{ kind: "skipped", statement }];
    }
    if (start.key === "BEGIN" && !startsTransaction(statement, text)) {
      const body: ScriptBlock[] = [];
      while (index < statements.length && nextKey() !== "END") body.push(...readBlock(depth + 1));
      index++;
      // A statement that fails ends the rehearsal, so a handler never runs.
      return nodes[1]?.key === "CATCH" ? [] : [{ kind: "group", body }];
    }
    if (!findRoutineKeyword(statement)) return [{ kind: "statement", statement }];
    const end = findBatchEnd(start.offset);
    while ((statements[index]?.start.offset ?? end) < end) index++;
    return [{ kind: "skipped", statement }];
  }

  let batchEnds: number[] | undefined;
  /** A routine's body runs to the next GO or slash. */
  function findBatchEnd(from: number): number {
    batchEnds ??= tokenize(text).flatMap((token) =>
      token.kind === "separator" && token.text !== ";" ? token.offset : [],
    );
    return batchEnds.find((offset) => offset > from) ?? text.length;
  }

  const blocks: ScriptBlock[] = [];
  while (index < statements.length) blocks.push(...readBlock(0));
  return blocks;
}
