export type Language = "zh" | "en";

/** Words for people, in both languages. A view shows the user's language, and a model gets the English. */
export type BilingualText = Readonly<Record<Language, string>>;

/** Anything that can be shown: bilingual text, or a string that is the same in both languages, such as a path. */
export type Phrase = BilingualText | string;

export const say = (zh: string, en: string): BilingualText => ({ zh, en });

export const localize = (phrase: Phrase, language: Language): string =>
  typeof phrase === "string" ? phrase : phrase[language];

/** Builds text out of other phrases: composeText((t) => `${t(title)}: ${count}`). */
export const composeText = (build: (t: (phrase: Phrase) => string) => string): BilingualText =>
  say(
    build((phrase) => localize(phrase, "zh")),
    build((phrase) => localize(phrase, "en")),
  );

/** Joins phrases, by default one a line. It leaves out `undefined` and `false`, so a part may be `isLate && m.late`. */
export function joinPhrases(parts: readonly (Phrase | undefined | false)[], separator = "\n"): BilingualText {
  const phrases = parts.filter((part) => part !== undefined && part !== false);
  return composeText((t) => joinTexts(phrases.map(t), separator));
}

function joinTexts(texts: string[], separator: string): string {
  if (separator !== " ") return texts.join(separator);
  // Chinese punctuation brings its own space.
  const needsSpace = (text: string, index: number) => index < texts.length - 1 && !/[。！？；：]$/.test(text);
  return texts.map((text, index) => (needsSpace(text, index) ? `${text} ` : text)).join("");
}

export const mapPhrase = (phrase: Phrase, change: (text: string) => string): Phrase =>
  typeof phrase === "string" ? change(phrase) : composeText((t) => change(t(phrase)));

export function detectSystemLanguage(env: NodeJS.ProcessEnv): Language {
  // Windows sets no locale variable; Intl knows the system's. Of its classes, PluralRules loads by far the least.
  const locale =
    env.KCODE_LANG || env.LC_ALL || env.LC_MESSAGES || env.LANG || new Intl.PluralRules().resolvedOptions().locale;
  return locale.toLowerCase().startsWith("zh") ? "zh" : "en";
}
