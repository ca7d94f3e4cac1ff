const QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”" };

/**
 * Reads `kd_NAME key=value key="two words" list=[…]`. A backslash is an ordinary character, as in a Windows path.
 * Words with no key are returned as `bare`. Undefined where the line does not start with such a name.
 */
export function parseToolLine(
  line: string,
): { name: string; args: Record<string, string>; bare: string[] } | undefined {
  const name = line.match(/^kd_\w+(?=\s|$)/)?.[0];
  if (!name) return undefined;
  const args: Record<string, string> = {};
  const bare: string[] = [];
  let rest = line.slice(name.length).trim();
  while (rest) {
    const [prefix = "", key] = rest.match(/^([A-Za-z]\w*)=/) ?? [];
    const { value, length } = readValue(rest.slice(prefix.length));
    if (key) args[key] = value;
    else bare.push(value);
    rest = rest.slice(prefix.length + length).trimStart();
  }
  return { name, args, bare };
}

function readValue(text: string): { value: string; length: number } {
  const close = QUOTES[text.charAt(0)];
  // A quote ends the value only before the next key or the line's end, so a snippet of code may contain quotes.
  const quoted = close && text.match(new RegExp(`^.(.*?)${close}(?=\\s+[A-Za-z]\\w*=|\\s*$)`, "s"));
  if (quoted) return { value: (quoted[1] ?? "").replaceAll(`\\${close}`, close), length: quoted[0].length };
  const length = measureJson(text) ?? text.search(/\s|$/);
  return { value: text.slice(0, length), length };
}

/** A whole JSON string, or one bracket outside any string. */
const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;

/** The length of the JSON list or object that the text starts with, if a space or the end follows: 6 for `[1, 2] x`. */
function measureJson(text: string): number | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  let depth = 0;
  for (const token of text.matchAll(STRING_OR_BRACKET)) {
    if (token[0] === "[" || token[0] === "{") depth++;
    if (token[0] === "]" || token[0] === "}") depth--;
    if (depth > 0) continue;
    const end = token.index + 1;
    return /\S/.test(text.charAt(end)) ? undefined : end;
  }
  return undefined;
}
