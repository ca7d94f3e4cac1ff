export type Language = "zh" | "en";

/** Words for people, in both languages. The edge of the program picks one; a model gets the English. */
export type BilingualText = Readonly<Record<Language, string>>;

/** Text, or a string that is the same in every language, such as a path or a command's output. */
export type Phrase = BilingualText | string;

export const say = (zh: string, en: string): BilingualText => ({ zh, en });

export const localize = (phrase: Phrase, language: Language): string =>
  typeof phrase === "string" ? phrase : phrase[language];

/** Builds text out of other phrases: compose((t) => `${t(title)}: ${count}`). */
export const composeText = (build: (t: (phrase: Phrase) => string) => string): BilingualText =>
  say(
    build((phrase) => localize(phrase, "zh")),
    build((phrase) => localize(phrase, "en")),
  );

/** Joins phrases, one a line, and leaves out those that are absent. */
export const joinPhrases = (parts: readonly (Phrase | undefined | false)[], separator = "\n"): BilingualText =>
  composeText((t) => {
    const texts = parts.flatMap((part) => (part === undefined || part === false ? [] : t(part)));
    // Chinese punctuation brings its own space.
    const after = (text = "") => (separator === " " && /[。！？；：]$/.test(text) ? "" : separator);
    return texts.map((text, index) => (index ? after(texts[index - 1]) + text : text)).join("");
  });

export const mapPhrase = (phrase: Phrase, change: (text: string) => string): Phrase =>
  typeof phrase === "string" ? change(phrase) : composeText((t) => change(t(phrase)));

export function detectSystemLanguage(env: NodeJS.ProcessEnv): Language {
  // Windows sets no locale variable; Intl knows the system's. Of its classes, PluralRules loads by far the least.
  const locale =
    env.KCODE_LANG || env.LC_ALL || env.LC_MESSAGES || env.LANG || new Intl.PluralRules().resolvedOptions().locale;
  return locale.toLowerCase().startsWith("zh") ? "zh" : "en";
}
