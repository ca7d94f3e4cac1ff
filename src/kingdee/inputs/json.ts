import { Failure } from "../../core/failure.ts";
import { parseJson } from "../../core/records.ts";
import { m } from "./messages.ts";

/** JSON as people edit it, with comments and trailing commas. A fault is refused with its position. */
export async function parseEditedJson(text: string, label: string): Promise<unknown> {
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const { getNodeValue, parseTree, printParseErrorCode } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  const refuse = (offset: number, reason: string) => {
    const lines = text.slice(0, offset).split("\n");
    const place = `${label}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    return new Failure("invalid_input", m.malformedJson(place, reason));
  };
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) throw refuse(error.offset, printParseErrorCode(error.error));
    return tree && getNodeValue(tree);
  } catch (error) {
    throw error instanceof RangeError ? refuse(0, "nested too deeply") : error;
  }
}
