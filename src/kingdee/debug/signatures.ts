import { readFileSync } from "node:fs";
import type { BilingualText } from "../../core/language.ts";
import { resolvePackageFile } from "../../core/package.ts";
import type { Family } from "../product.ts";
import { copyShortened } from "./lines.ts";

/** A known error, as assets/debug/signatures.json declares it. */
export interface Signature {
  id: string;
  /** A regular expression for one line. */
  pattern: string;
  /** A regular expression that a line close by must match as well. */
  near?: string;
  /** Set where the same words mean something else on the other platform. */
  only?: Family;
  cause: BilingualText;
  fix: BilingualText;
  source: string;
  example: string;
}

export interface SignatureMatch {
  signature: Signature;
  /** How many lines matched. */
  count: number;
  firstSeen: number;
  evidence: string;
}

/** How many lines before and after a match count as close by. */
const NEAR = { before: 2, after: 12 };
/** How many characters before a match are quoted with it. */
const QUOTED_BEFORE = 160;

export const readSignatures = (): Signature[] =>
  JSON.parse(readFileSync(resolvePackageFile("assets/debug/signatures.json"), "utf8"));

/** Looks for the known errors, a line at a time. */
export function createSignatureMatcher(family: Family | undefined) {
  const signatures = readSignatures()
    .filter(({ only }) => !only || !family || only === family)
    .map((signature) => ({
      signature,
      pattern: new RegExp(signature.pattern),
      near: signature.near ? new RegExp(signature.near) : undefined,
    }));
  const any = new RegExp(signatures.map(({ signature }) => signature.pattern).join("|"));
  const matches = new Map<Signature, SignatureMatch>();
  const waiting = new Map<Signature, { near: RegExp; evidence: string; line: number; left: number }>();
  const recent: string[] = [];

  function record(signature: Signature, evidence: string, line: number) {
    const match = matches.get(signature) ?? {
      signature,
      count: 0,
      firstSeen: line,
      evidence: copyShortened(evidence, 400),
    };
    match.count++;
    matches.set(signature, match);
  }

  function matchLine(text: string, line: number) {
    for (const { signature, pattern, near } of signatures) {
      const at = text.search(pattern);
      if (at < 0) continue;
      const evidence = text.slice(Math.max(0, at - QUOTED_BEFORE)).trim();
      if (!near || [text, ...recent].some((other) => near.test(other))) record(signature, evidence, line);
      else waiting.set(signature, { near, evidence, line, left: NEAR.after });
    }
  }

  return {
    /** A frame can confirm a match, but is never one by itself. */
    push(text: string, line: number, isFrame: boolean) {
      for (const [signature, wait] of waiting) {
        const confirmed = wait.near.test(text);
        if (confirmed) record(signature, wait.evidence, wait.line);
        wait.left--;
        if (confirmed || wait.left === 0) waiting.delete(signature);
      }
      if (!isFrame && any.test(text)) matchLine(text, line);
      recent.push(text);
      if (recent.length > NEAR.before) recent.shift();
    },
    end: () => [...matches.values()],
  };
}
