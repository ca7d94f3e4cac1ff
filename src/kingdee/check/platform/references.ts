import { describeCall, findCalls, type MethodCall } from "../model/calls.ts";
import { findImports, type Import } from "../model/imports.ts";
import { findMentions } from "../model/search.ts";
import type { SourceFile } from "../model/tree.ts";
import { goesToStandard } from "../model/types.ts";
import type { Hit } from "../rule.ts";

/** The imports of the types that a pattern matches. Using one again counts as changing its import. */
export const importsMatching = (file: SourceFile, types: RegExp): Hit[] =>
  findImports(file)
    .filter(({ target }) => types.test(`${target}.`))
    .map(importHit);

export const importHit = ({ node, target, alias }: Import): Hit => ({
  at: node,
  what: target,
  related: alias ? findMentions(node.file, alias) : [],
});

/** The calls of some of a standard library class's methods. */
export const standardCalls = (file: SourceFile, type: string, names: RegExp): MethodCall[] =>
  findCalls(file, names).filter((call) => goesToStandard(type, call));

export const callHit = (call: MethodCall): Hit => ({ at: call.at, what: describeCall(call) });
