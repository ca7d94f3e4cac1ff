/**
 * How surely a name says that its value is secret. The surer the name, the less is asked of the value:
 * `password` takes a plain word, `token` needs more than a word, and `cacheKey` needs a random string.
 */
export type Certainty = "password" | "token" | "key";

// These three are tested on a name in snake case, so `dbPassword` and `db.password` are both `db_password`.
/** `db_password`, `client_secret`, `storepass`. */
const PASSWORD = /(?:pass(?:word|wd|phrase)|pwd|pswd?|secret|(?:_|store|key|require)pass|_pw|密码|口令)$/;
const KEY_PURPOSE =
  "api|access|secret|app|aes|des|sm4|hmac|sign|signing|mch|private|master|security|license|validation|account";
/** `access_token`, `api_key`, `db_pass`. */
const TOKEN = new RegExp(
  `(?:token|credentials?|app_?sec|(?:^|_)(?:pass|pw|auth)|(?:${KEY_PURPOSE}|(?:en|de)crypt(?:ion)?)_?key|[密秘]钥|令牌)$`,
);
/** `cache_key`, `password_hint`, `salt`. */
const KEY = /(?:^|_)(?:pass(?:word|wd)|pwd|secrets?|tokens?|salt|sig|sk)(?:_|$)|key$|key_data$/;

/** Endings that do not change what a name holds, as in `DB_PASSWORD_PROD`. */
const QUALIFIER = /(?:_(?:prod|dev|test|uat|old|new|value|str|string|text|base|hex|v))?_?\d{0,2}$/;
/** .NET's `PublicKeyToken` stands in every project file. */
const NOT_SECRET = /public_?key|secrets_id|pub_?key|(?:page|cancellation|continuation)_?token/;

/** Undefined for a name that is not a secret's. */
export function judgeName(name: string): Certainty | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase()
    .replace(QUALIFIER, "");
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words) || name === "PASS") return "password";
  if (TOKEN.test(words)) return "token";
  return KEY.test(words) ? "key" : undefined;
}
