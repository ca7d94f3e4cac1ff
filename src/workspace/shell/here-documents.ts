import { parseSyntax } from "../syntax.ts";

// After the marker come the rest of its line, the text, and the marker again on a line of its own.
const DOCUMENT = /<< ?(?<quote>['"]?)(?<marker>\w+)\k<quote>(?<rest>[ \t].*)?\n(?<text>[\s\S]*?)\n\k<marker>(?=\n|$)/g;
const SUBSTITUTION_START = '"$(cat ';
const SUBSTITUTION_END = /^\s*\)"/;

export const quoteForBash = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Writes each here-document that holds plain text as a quoted word, which the parser knows. That is how models pass a
 * commit message: `-m "$(cat <<'EOF' … EOF\n)"` becomes `-m '…'`, and `-F - <<'EOF' … EOF` becomes `-F - <<<'…'`.
 */
export function inlineHereDocuments(command: string): string {
  if (!command.includes("<<")) return command;
  const documents = [...command.matchAll(DOCUMENT)];
  // What looks like one may be text inside quotes.
  const real = parseSyntax("bash", command).findAll({ rule: { kind: "heredoc_start" } });
  if (real.length !== documents.length) return command;

  let inlined = "";
  let end = 0;
  for (const { 0: whole, index, groups = {} } of documents) {
    const { quote, text = "", rest = "" } = groups;
    // After a bare marker, the shell expands the text.
    if (!quote && /[$`\\]/.test(text)) return command;

    const before = command.slice(end, index);
    end = index + whole.length;
    const closing = SUBSTITUTION_END.exec(command.slice(end))?.[0];
    if (closing && before.endsWith(SUBSTITUTION_START) && !rest.trim()) {
      inlined += before.slice(0, -SUBSTITUTION_START.length) + quoteForBash(text.replace(/\n+$/, ""));
      end += closing.length;
    } else {
      inlined += `${before}<<<${quoteForBash(text)}${rest}`;
    }
  }
  return inlined + command.slice(end);
}
