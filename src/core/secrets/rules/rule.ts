import type { Certainty } from "../names.ts";
import type { TextOrigin } from "../source.ts";
import { isSecretLiteral, isSecretSetting } from "../values.ts";

/**
 * One way in which a secret is written. A rule works in three steps. In `password = "kingdee"`, the `trigger` finds
 * `password`, the `pattern` reads on from there and captures `kingdee`, and `accepts` decides whether that is a secret.
 */
export interface SecretRule {
  name: string;
  /** What is searched for. A secret always lies after its trigger, so a stream can pass on everything before it. */
  trigger: RegExp;
  /** Limits the rule to some kinds of file. */
  onlyIn?(source: TextOrigin): boolean;
  /**
   * Is tried where the trigger ends, and must end with the group `value`.
   * Give every repetition an upper bound, so that no text can make it slow.
   */
  pattern: RegExp;
  /**
   * Matches the rest of an unfinished line while that may still become a secret. Without it, a stream holds the text
   * back until the line ends, so give one to any trigger that is common in prose.
   */
  undecided?: RegExp;
  /** For a value of several lines: matches the parts of it that may be secret. */
  parts?: RegExp;
  /** Without it, every value is masked. Placeholders and variables are turned down before this is asked. */
  accepts?(value: string, context: ValueContext): boolean;
  /** Each example is a test. «» marks what is masked, and a second string names the file that the text is from. */
  examples: (string | [text: string, source: string])[];
}

/** Where a value was found. */
export interface ValueContext {
  /** The name that the trigger ends, such as `spring.datasource.password`. */
  name: string;
  certainty: Certainty;
  source: TextOrigin;
  /** The few characters on either side of the value. */
  before: string;
  after: string;
}

/** Builds a rule's pattern from pieces. */
export const ignoreCase = (text: TemplateStringsArray, ...pieces: string[]): RegExp =>
  new RegExp(String.raw(text, ...pieces), "iy");

export const matchCase = (text: TemplateStringsArray, ...pieces: string[]): RegExp =>
  new RegExp(String.raw(text, ...pieces), "y");

/** In code, a string may as well be a label or a constant, so it must look like a secret. */
export const isSecretInCode = (value: string, { certainty }: ValueContext): boolean =>
  isSecretLiteral(value, certainty);

/** In a settings file, nearly any value under a secret's name is a secret. Elsewhere it is judged as code is. */
export const isSecretValue = (value: string, { certainty, source }: ValueContext): boolean =>
  source.settings ? isSecretSetting(value, certainty) : isSecretLiteral(value, certainty);
