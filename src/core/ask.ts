import type { Phrase } from "./language.ts";

/** Anything that kcode asks a person, such as an approval. `Words` is `string` once it is in the user's language. */
export interface Question<Words = Phrase> {
  title: Words;
  /** The tool call that waits for this yes, by the id that its events carry. */
  call?: string;
  /** What is being approved, shown whole. */
  body?: { format: "diff" | "command" | "text"; text: Words };
  /** The value `no` refuses. A `standing` option is a yes that also covers later calls. */
  options: readonly { value: string; label: Words; description?: Words; standing?: boolean }[];
  multiple?: boolean;
  /** The user may type an answer of their own. */
  custom?: boolean;
  /** Typing narrows the options, however few they are. A long list is always searched. */
  searchable?: boolean;
  /** What is typed is not echoed. */
  secret?: boolean;
}

/** Gives the chosen values and any typed text, or undefined where the user dismissed it or the signal aborted. */
export type Ask<Words = Phrase> = (question: Question<Words>, signal: AbortSignal) => Promise<string[] | undefined>;

export const ALLOWANCES = ["write", "shell", "sandbox", "mcp", "web", "plan"] as const;

/** A yes given beforehand, with `--allow`. */
export type Allowance = (typeof ALLOWANCES)[number];
