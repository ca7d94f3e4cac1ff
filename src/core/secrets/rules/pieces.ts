// The triggers and the pieces of patterns that several tables share. `\x60` is the backtick.

/**
 * A name that may be a secret's, followed by a sign that may lead to its value: it finds `password` in `db.password=`.
 * `judgeName` then looks at the whole name. Rules that share a trigger share one search of the text.
 */
export const SECRET_NAME_TRIGGER =
  /(?:pass|pwd?|psw|secret|token|key|credential|auth|appsec|salt|sig|_sk|密码|口令|[密秘]钥|令牌)[\w.-]{0,24}(?=[\\"'\]<>(\r\n]|[ \t]{0,40}(?:[=:："'{|?]))/gi;

/** The point in an address after which a user and a password may follow. */
export const URL_SCHEME_TRIGGER = /:\/\/|jdbc:oracle:/g;

/** For `undecided`: no space has ended the word yet. */
export const UNFINISHED_WORD = /[!-~]{0,200}$|[!-~]{200}/y;

export const SPACE = String.raw`[ \t]{0,40}`;

/** A quote of any kind, or three. It may have a prefix, as in `@"`, or be escaped, as in JSON inside JSON. */
const OPENING_QUOTE = String.raw`(?:[@nubr]|\\)?(?<quote>["'\x60])(?:\k<quote>{2})?`;
const NOT_THE_QUOTE = String.raw`(?!\\?\k<quote>)[^\r\n]`;
/** `\"` is part of the string, unless the string itself was opened with `\"`. */
const ESCAPED_QUOTE = String.raw`(?<!\\\k<quote>[^\r\n]{0,99})\\\k<quote>(?![,}])`;

/** A string literal. The value of `"a\"b"` is `a\"b`. */
export const QUOTED = `${OPENING_QUOTE}(?<value>(?:${NOT_THE_QUOTE}|${ESCAPED_QUOTE}){1,16000})`;

/** One argument of a command line: `"a b"`, `'a b'` or a bare word. The value has no quotes. */
export const ARGUMENT = String.raw`["']?(?<value>(?<=")[^"\r\n]{1,200}|(?<=')[^'\r\n]{1,200}|[^\s"';|&\x60]{1,200})`;
