export interface SqlToken {
  /** `quoted` is a name in quotes or brackets. `separator` ends a statement. `unclosed` runs to the end of the text. */
  kind: (typeof PATTERNS)[number][0];
  text: string;
  offset: number;
  /** What keywords and punctuation are compared with: a word in upper case, a symbol as it is, otherwise empty. */
  key: string;
}

const PATTERNS = [
  ["space", /\s+/y],
  ["comment", /--[^\r\n]*|\/\*.*?\*\//sy],
  // GO and Oracle's slash count only on a line of their own.
  ["separator", /;|(?:GO(?<=^[ \t]*GO)(?:[ \t]+\d+)?|\/(?<=^[ \t]*\/))(?=[ \t]*(?:$|--|;))/imy],
  ["string", /N?'[^']*'|(\$(?:[a-z_]\w{0,62})?\$).*?\1/isy],
  ["quoted", /"[^"\r\n]{1,128}"|`[^`\r\n]{1,128}`|\[[^\]\r\n]{1,128}\]/y],
  ["unclosed", /(?:N?'|\/\*|\$(?:[a-z_]\w{0,62})?\$).*/isy],
  ["number", /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ["word", /[\p{L}_#][\p{L}\p{N}_$#]*/uy],
  ["parameter", /\?|@@?[\p{L}\p{N}_]+|[:$][\p{L}\p{N}_]+/uy],
  ["symbol", /\*\/(?!\*)|<>|[<>!:]=|\|\||::|[-+*/%=<>(){},.&|^~]/y],
  ["stray", /./suy],
] as const;

/** Splits any text into tokens that add up to it again. It never throws. */
export function tokenize(text: string): SqlToken[] {
  const tokens: SqlToken[] = [];
  for (let offset = 0; offset < text.length; ) {
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = offset;
      if (!pattern.test(text)) continue;
      const piece = text.slice(offset, pattern.lastIndex);
      const key = kind === "word" ? piece.toUpperCase() : kind === "symbol" ? piece : "";
      const last = tokens.at(-1);
      // A doubled quote goes on with the string. One pattern for the whole would overflow on a long one.
      if (last?.kind === "string" && kind === "string" && text.startsWith("''", offset - 1)) last.text += piece;
      else tokens.push({ kind, text: piece, offset, key });
      offset += piece.length;
      break;
    }
  }
  return tokens;
}

/** What a string literal holds. */
export function stringValue({ text }: { text: string }): string {
  if (!text.startsWith("$")) return text.slice(text.indexOf("'") + 1, -1).replaceAll("''", "'");
  const quote = text.indexOf("$", 1) + 1;
  return text.slice(quote, -quote);
}
