// The first step of reading SQL: text becomes tokens. script.ts shows all the steps.

export interface SqlToken {
  /**
   * `quoted` is a name in quotes or brackets, and `separator` ends a statement. `unclosed` is a string or comment that
   * runs to the end of the text. `unexpected` is a character that SQL does not have, such as a full-width comma.
   */
  kind: (typeof PATTERNS)[number][0];
  text: string;
  offset: number;
  /** What keywords and punctuation are compared with: a word in upper case, a symbol as it is, otherwise empty. */
  key: string;
}

/** The first pattern that matches counts. */
const PATTERNS = [
  ["space", /\s+/y],
  ["comment", /--[^\r\n]*|\/\*.*?\*\//sy],
  // GO and Oracle's slash count only on a line of their own.
  ["separator", /;|(?:GO(?<=^[ \t]*GO)(?:[ \t]+\d+)?|\/(?<=^[ \t]*\/))(?=[ \t]*(?:$|--|;))/imy],
  // 'text', N'text', or PostgreSQL's $tag$text$tag$.
  ["string", /N?'[^']*'|(\$(?:[a-z_]\w{0,62})?\$).*?\1/isy],
  ["quoted", /"[^"\r\n]{1,128}"|`[^`\r\n]{1,128}`|\[[^\]\r\n]{1,128}\]/y],
  ["unclosed", /(?:N?'|\/\*|\$(?:[a-z_]\w{0,62})?\$).*/isy],
  ["number", /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ["word", /[\p{L}_#][\p{L}\p{N}_$#]*/uy],
  // ?, @name, @@ROWCOUNT, :name or $1.
  ["parameter", /\?|@@?[\p{L}\p{N}_]+|[:$][\p{L}\p{N}_]+/uy],
  ["symbol", /\*\/(?!\*)|<>|[<>!:]=|\|\||::|[-+*/%=<>(){},.&|^~]/y],
  ["unexpected", /./suy],
] as const;

/** Splits any text into tokens that add up to it again. It never throws. */
export function tokenize(text: string): SqlToken[] {
  const tokens: SqlToken[] = [];
  for (let offset = 0; offset < text.length; ) {
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = offset;
      if (!pattern.test(text)) continue;
      const piece = text.slice(offset, pattern.lastIndex);

      const last = tokens.at(-1);
      // 'it''s' is read as two strings and joined, because one pattern for the whole overflows on a long string.
      const continuesString = last?.kind === "string" && kind === "string" && text.startsWith("''", offset - 1);
      if (continuesString) last.text += piece;
      else tokens.push({ kind, text: piece, offset, key: toKey(kind, piece) });
      offset += piece.length;
      break;
    }
  }
  return tokens;
}

function toKey(kind: SqlToken["kind"], text: string): string {
  if (kind === "word") return text.toUpperCase();
  return kind === "symbol" ? text : "";
}

/** What a string literal holds: `N'it''s'` gives `it's`. */
export function stringValue({ text }: { text: string }): string {
  if (!text.startsWith("$")) return text.slice(text.indexOf("'") + 1, -1).replaceAll("''", "'");
  const quote = text.indexOf("$", 1) + 1;
  return text.slice(quote, -quote);
}
