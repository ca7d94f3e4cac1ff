import { describeCall, findCalls, type MethodCall } from "../model/calls.ts";
import { findImports, type Import } from "../model/imports.ts";
import { findMentions } from "../model/search.ts";
import type { SourceFile } from "../model/tree.ts";
import { isStandardCall } from "../model/types.ts";
import type { Hit } from "../rule.ts";

/** A hit for each import that a pattern matches. The pattern sees the full name with a dot after it. */
export const reportImports = (file: SourceFile, types: RegExp): Hit[] =>
  findImports(file)
    .filter(({ target }) => types.test(`${target}.`))
    .map(toImportHit);

/** A hit at an import. A new use of the imported name makes it count as new. */
export const toImportHit = ({ node, target, alias }: Import): Hit => ({
  at: node,
  what: target,
  related: alias ? findMentions(node.file, alias) : [],
});

/** The calls of some of a standard library class's methods. */
export const findStandardCalls = (file: SourceFile, type: string, names: RegExp): MethodCall[] =>
  findCalls(file, names).filter((call) => isStandardCall(type, call));

/** A hit at a call's name, whose `what` is `Helper.load`. */
export const toCallHit = (call: MethodCall): Hit => ({ at: call.at, what: describeCall(call) });
