import { SaxesParser } from "saxes";
import { Failure } from "../../core/failure.ts";
import { readText } from "../../core/text.ts";
import { m } from "./messages.ts";

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  parent: XmlElement | undefined;
  children: XmlElement[];
  line: number;
}

const MAX_DEPTH = 200;

/** Every element of a small XML file, in order. */
export async function readElements(path: string): Promise<XmlElement[]> {
  const { text } = await readText(path);
  const elements: XmlElement[] = [];
  const parser = new SaxesParser();
  let current: XmlElement | undefined;
  let depth = 0;
  const append = (more: string) => {
    if (current) current.text += more;
  };

  parser.on("opentag", ({ name, attributes }) => {
    depth++;
    if (depth > MAX_DEPTH) parser.fail(`more than ${MAX_DEPTH} levels`);
    current = { name, attributes, text: "", parent: current, children: [], line: parser.line };
    current.parent?.children.push(current);
    elements.push(current);
  });
  parser.on("closetag", () => {
    current = current?.parent;
    depth--;
  });
  parser.on("text", append);
  parser.on("cdata", append);
  parser.on("error", (error) => {
    throw new Failure("invalid_input", m.notXml(path, error.message));
  });

  parser.write(text.trimStart()).close();
  return elements;
}
