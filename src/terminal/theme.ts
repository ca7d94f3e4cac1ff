import { styleText } from "node:util";
import { localize, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { escapeControls } from "./escape.ts";

/** Only the terminal's own palette, so that it suits both light and dark themes. */
const FORMATS = {
  accent: "cyan",
  muted: "dim",
  good: "green",
  bad: "red",
  warning: "yellow",
  notable: "magenta",
  bold: "bold",
  italic: "italic",
  underline: "underline",
  strikethrough: "strikethrough",
} as const;

export type Paint = (text: string) => string;

/** A view's colours, each a function, and `t`, which gives a phrase in the user's language with its controls escaped. */
export type Theme = Record<keyof typeof FORMATS, Paint> & { t(phrase: Phrase): string };

/** `project` is a function, since /project may change the language. */
export function createTheme(project: () => Project, stream: NodeJS.WriteStream): Theme {
  const { NO_COLOR, TERM } = project().env;
  const coloured = stream.isTTY && !NO_COLOR && TERM !== "dumb";
  const paints = Object.entries(FORMATS).map(([name, format]) => [
    name,
    (text: string) => (coloured && text ? styleText(format, text, { validateStream: false }) : text),
  ]);
  return { ...Object.fromEntries(paints), t: (phrase: Phrase) => escapeControls(localize(phrase, project().language)) };
}
