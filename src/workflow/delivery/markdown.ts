// The user's and the model's words stay words: they can add no heading, row or markup of their own to the report.

/** One line with no markup: "a <b>*" gives "a \<b>\*". The `<` of "a < 5" starts no tag, and stays. */
export const escapeInline = (text: string): string =>
  text.replace(/\s*\n\s*/g, " ").replace(/<(?![\s=\d])|[[`*\\]/g, "\\$&");

/** Lists and emphasis stay. Tags and images are escaped, and a heading becomes bold text. */
export const toBlockQuote = (text: string): string =>
  text
    .trim()
    .replace(/<(?![\s=\d])|!\[/g, "\\$&")
    .replace(/^/gm, "> ")
    .replace(/^> #+ +(.*)/gm, "> **$1**")
    .replace(/ +$/gm, "");

export const toCodeSpan = (text: string): string =>
  text.includes("`") ? escapeInline(text) : `\`${text.replaceAll("\n", " ")}\``;

/** The fence is longer than any run of backticks in the text. */
export function toCodeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

/** Empty where there are no rows. */
export function toMarkdownTable(heads: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length ? [line(heads), line(heads.map(() => "---")), ...rows.map(line)].join("\n") : "";
}
