import { searchTerms } from "../../store/terms.ts";
import {
  BUSINESS_WORDS,
  CHINESE_FILLER,
  ENGLISH_BUSINESS_WORD,
  ENGLISH_FILLER,
  KINGDEE_WORDS,
  readSynonyms,
} from "./vocabulary.ts";

/** One thing to look for. */
export interface Term {
  /**
   * - `name`: a name from code.
   * - `word`: an English word, or a pair of Chinese characters.
   * - `synonyms`: any word of one line of synonyms.txt.
   * - `business`: what the bill is about, such as 采购, which seldom says what the question is about.
   * - `character`: one Chinese character, since speech shortens 审核 to 审.
   */
  kind: "name" | "word" | "synonyms" | "business" | "character";
  spellings: string[];
  /** The positions in the query that it accounts for. An English word counts as two Chinese characters. */
  covers: number[];
}

export interface KnowledgeQuery {
  text: string;
  terms: Term[];
  /** What looks like the name of a type or a member, with its package or owner where one is given. */
  names: string[];
  isOneWord: boolean;
  /** It is plainly about bills or plugins, however few of its words an article has. */
  isAboutKingdee: boolean;
}

const MAX_TERMS_OF_A_KIND = 60;
/** `loadSingle`, `QFilter` and `t_pm_order` are spelt as only code is. */
const CODE_NAME = /[a-z\d][A-Z]|^[A-Z]+[A-Z][a-z]{2}|\w_\w/;
/** A dot beside a capitalised part, as in `Model.get` and `kd.bos.Helper`. */
const QUALIFIED_NAME = /\.[A-Z]|[A-Z]\w*\./;
const DOTTED_WORD = /[A-Za-z_][\w$]*(?:\.[A-Za-z_][\w$]*)*/g;
const ERROR_NUMBER = /\b\d{3,}\b/g;

export function parseQuery(given: string): KnowledgeQuery {
  const text = given.normalize("NFKC").trim();
  const dotted = text.match(DOTTED_WORD) ?? [];
  const names = dotted.filter((word) => CODE_NAME.test(word) || QUALIFIED_NAME.test(word) || word === text);

  const isFiller = (word: string) => word !== text && ENGLISH_FILLER.has(word.toLowerCase());
  const words = dotted
    .flatMap((word) => withoutPackage(word).split("."))
    .concat(text.match(ERROR_NUMBER) ?? [])
    .filter((word) => word.length > 1 && !isFiller(word));
  // The `send` of `MQFactory.send` is no English word.
  const nameParts = new Set(dotted.filter((word) => CODE_NAME.test(word)).flatMap((name) => name.split(".")));
  const plainWords = words.filter((word) => !nameParts.has(word));

  const topicText = text.replace(BUSINESS_WORDS, " ").replace(CHINESE_FILLER, " ");
  const chineseRuns = topicText.match(/\p{Script=Han}+/gu) ?? [];
  const pairs = chineseRuns.filter((run) => run.length > 1).flatMap(searchTerms);

  const termsByKind = [
    words.map((word) => toEnglishTerm(text, word, nameParts.has(word))),
    pairs.map((pair): Term => ({ kind: "word", spellings: [pair], covers: listPositions(text, pair) })),
    findSynonymTerms(text, plainWords),
    (text.match(BUSINESS_WORDS) ?? []).map((word): Term => ({ kind: "business", spellings: [word], covers: [] })),
    [...chineseRuns.join("")].map((character): Term => ({ kind: "character", spellings: [character], covers: [] })),
  ];
  const terms = termsByKind.flatMap((some) => removeRepeats(some).slice(0, MAX_TERMS_OF_A_KIND));
  return {
    text,
    terms,
    names: [...new Set(names)],
    isOneWord: !/\s/.test(text),
    isAboutKingdee: KINGDEE_WORDS.some((words) => words.test(text)) || terms.some(({ kind }) => kind === "business"),
  };
}

function toEnglishTerm(text: string, word: string, isName: boolean): Term {
  if (!isName && ENGLISH_BUSINESS_WORD.test(word)) return { kind: "business", spellings: [word], covers: [] };
  return { kind: isName ? "name" : "word", spellings: [word], covers: listPositions(text, word) };
}

function findSynonymTerms(text: string, english: string[]): Term[] {
  const words = english.map((word) => ({ word, forms: listBaseForms(word.toLowerCase()) }));
  return readSynonyms().flatMap((spellings) => {
    const covers = [
      ...spellings.filter((each) => text.includes(each) && isChinese(each)),
      ...words.filter(({ forms }) => forms.some((form) => spellings.includes(form))).map(({ word }) => word),
    ].flatMap((word) => listPositions(text, word));
    return covers.length ? { kind: "synonyms", spellings, covers } : [];
  });
}

const listPositions = (text: string, word: string) =>
  Array.from({ length: isChinese(word) ? word.length : 2 }, (_, at) => text.indexOf(word) + at);

const isChinese = (word: string) => /\p{Script=Han}/u.test(word);

/** An English word may be a plural or a participle. */
const listBaseForms = (word: string) => [
  word,
  word.replace(/ie[sd]$/, "y"),
  ...["", "e"].map((end) => word.replace(/(?:e?s|ed|ing)$/, end)),
];

const removeRepeats = (terms: Term[]) => [
  ...new Map(terms.map((term) => [term.spellings[0]?.toLowerCase(), term])).values(),
];

/** Articles name types as code does after its imports, so `kd.bos.orm.query.QFilter` becomes `QFilter`. */
const withoutPackage = (name: string) => name.replace(/^(?:kd\.(?:[a-z\d]+\.)+|Kingdee\.(?:\w+\.)+)(?=[A-Z])/, "");
