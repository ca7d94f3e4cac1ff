// The small parts that every page is built from.
import { type Language, localize, type Phrase } from "../../core/language.ts";
import { m } from "./messages.ts";

type Child = Node | Phrase | false | undefined;

export const getPageLanguage = (): Language => (document.documentElement.lang === "zh" ? "zh" : "en");

/** A phrase in the page's language. */
export const t = (phrase: Phrase): string => localize(phrase, getPageLanguage());

/**
 * Makes an element: `h("p", "meta", text)`. A string in place of the properties is the class. All of the page is built
 * this way, and text becomes a text node, so nothing stored is ever read as markup.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const child of children) {
    if (child) element.append(child instanceof Node ? child : t(child));
  }
  return element;
}

export const drawButton = (id: string, label: Phrase, onclick: (event: Event) => unknown, className = "") =>
  h("button", { id, type: "button", className, onclick }, label);

export function drawCopyButton(id: string, text: string, label = m.copy, className = "") {
  async function copy({ currentTarget }: Event) {
    const [copied] = await Promise.allSettled([navigator.clipboard.writeText(text)]);
    const show = (words: Phrase) => (currentTarget as Element).replaceChildren(t(words));
    show(copied.status === "fulfilled" ? m.copied : m.notCopied);
    setTimeout(() => show(label), 1600);
  }
  return Object.assign(drawButton(`copy-${id}`, label, copy, `copy ${className}`), { ariaLive: "polite" });
}

export const drawEmptyState = (title: Phrase, hint?: Phrase) =>
  h("div", "empty", h("h2", {}, title), hint && h("p", {}, hint));

// Making a format costs more than all else in a row, so each is made once.
const createTimeFormats = (locale: Language) => ({
  today: new Intl.DateTimeFormat(locale, { timeStyle: "short" }),
  earlier: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }),
  whole: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" }),
});
const FORMATS = { zh: createTimeFormats("zh"), en: createTimeFormats("en") };

export function drawTime(iso: string) {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return undefined;
  const { today, earlier, whole } = FORMATS[getPageLanguage()];
  const shown = date.toDateString() === new Date().toDateString() ? today : earlier;
  return h("time", { dateTime: iso, title: whole.format(date) }, shown.format(date));
}
