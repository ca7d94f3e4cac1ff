// Tells a secret's value from the code, placeholders and labels that stand in the same places.
import type { Certainty } from "./names.ts";

const REFERENCES = [
  /[$#]\{|\{\{|^[$%@]\(|^<[%?]|^%\{/, // ${NAME}, {{ name }}, $(command)
  /^\{[^{}]*\}$|^<[^<>]*>$|^\[[^[\]]*\]$/, // {0}, <your password>, [hidden]
  /^\$(?:[A-Za-z_]+|[A-Z_][A-Z\d_]*|\d|env:\w+)$|^%\w+%$|^(?:%[sdv]\W?)+$|^@[\w.]+@$|^[:@][A-Za-z_]+$/, // $NAME, %NAME%, :name
  /^(?:[\W_]+|x{3,}|null|nil|none|undefined|true|false|yes|no|on|off|empty|required|optional)$/i, // a blank or a switch
  /^\)[.;,)]|^\+[\w.()[\]]+[+;)]$|^\.\$\w+\.$|^[~^]?\d+\.\d+\.\d+$/, // the code between two strings; a version
  /^your[\W_]|^your[a-z]+$|\*{3}|x{6}|\.{3}|…/i, // your-key-here, sk-***
];

/** A variable, a placeholder or a blank: something that says where the value comes from, or that there is none. */
export const isReference = (value: string): boolean =>
  !/^\p{Script=Han}/u.test(value) && REFERENCES.some((pattern) => pattern.test(value));

/** An address or a path, such as `classpath:keys` or `server.pem`, only says where the secret is. */
const PLACE =
  /^(?:[a-z][a-z\d+]{0,20}:\/\/|classpath:|file:|[A-Za-z]:[\\/]|[.~]{1,2}\/|\/[A-Z]?[a-z_.-]+(?:\/|$))|\.(?:pem|key|jks|p12|json|xml|txt|html|jsp|png)$/;
/** The name of an encoding, an algorithm or a type, such as `SHA256`, has digits as a password does. */
const STANDARD =
  /^(?:utf|sha|md|aes|des|rsa|sm|gbk?|iso|base|[hre]s|pbkdf|pkcs|rfc|u?int|n?varchar|char)[-_]?\d[\d-]*$/i;
const SECRET_WORD = /(?:^|[^a-z])(?:password|passwd|pwd|secret|token|credentials?|api_?key)(?![a-z])/;
/** Hex, digits or one long run of letters, as a key that someone typed is. */
const KEY_MATERIAL = /^(?=.*\d)[\da-fA-F]{6,}$|^[a-z]{16,}$/;
const GUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

const LONG_HEX = /^(?=.*\d)(?=.*[a-f])[\da-f]{8}[\da-f-]{8,}$/i;
/** A sign inside a word or after a digit, as in `Kd@2024` or `2024!`. */
const PASSWORD_SIGN = /\w[@#!%^&*~]+\w|\d[@#!$%^&*~]|\$\d\d/;
/** A name that is called, indexed or combined, as in `config.read(` or `tokens[`. */
const EXPRESSION = /^[!&*(]*[A-Za-z_$][\w$]{0,80}(?:[!?]?\.[A-Za-z_$][\w$]{0,80}){0,9}(?:[([<]|->|::|&&)/;
/** `user.password` or `user?.password`. */
const MEMBER = /^[A-Za-z_$][\w$]*(?:[!?]?\.[A-Za-z_$][\w$]*)+!?$/;

const isPrintableAscii = (value: string) => !/[^!-~]/.test(value);

/**
 * Whether some stretch of the value changes between capitals, small letters and digits more often than words do.
 * `Zq7madeUp91x` has six runs of two characters on average, and is random. `getUserName` has three, and is not.
 */
export function looksRandom(value: string): boolean {
  if (LONG_HEX.test(value)) return true;

  const stretches = value.slice(0, 200).match(/[A-Za-z\d+/]{8,}/g) ?? [];
  return stretches.some((stretch) => {
    const runs = stretch.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
    const meanRunLength = stretch.length / runs.length;
    if (/\d/.test(stretch)) return runs.length >= 4 && meanRunLength <= 3;
    return runs.length >= 5 && meanRunLength <= 2.6;
  });
}

/** Whether the value is random, or is made as people make passwords, such as `Kd@2024` or `admin123`. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || !isPrintableAscii(value)) return false;
  if (PLACE.test(value) || STANDARD.test(value)) return false;
  if (looksRandom(value)) return true;

  const hasLetter = /[A-Za-z]/.test(value);
  return hasLetter && (PASSWORD_SIGN.test(value) || /\d{3}/.test(value));
}

/** Whether the value is a call, an index, a member or an operation. */
export const looksLikeCode = (value: string): boolean =>
  EXPRESSION.test(value) || (MEMBER.test(value) && !looksRandom(value));

/** Whether the value is the name of a field, and not its content, as in `PASSWORD = "user.password"`. */
function namesASecret(value: string): boolean {
  if (value.length > 80 || !/^[A-Za-z_.:/#[\]$ -]+[12]?$/.test(value)) return false;
  return SECRET_WORD.test(value.replace(/[A-Z][a-z]/g, " $&").toLowerCase());
}

/** Judges a quoted string in code, where a label or a constant is as likely as a secret. */
export function isSecretLiteral(value: string, certainty: Certainty): boolean {
  if (!isPrintableAscii(value) || PLACE.test(value) || namesASecret(value)) return false;
  if (certainty === "password") return value.length >= 3 && !STANDARD.test(value) && !looksLikeCode(value);
  if (certainty === "token") return looksLikePassword(value) || KEY_MATERIAL.test(value);
  return value.length >= 12 && looksRandom(value) && !GUID.test(value) && !looksLikeCode(value);
}

const TYPE = /^(?:str|string|bool|boolean|int|number|any|bytes|text|varchar|object)$/i;

/** Judges a value in a settings file, where nearly anything under a secret's name is that secret. */
export function isSecretSetting(value: string, certainty: Certainty): boolean {
  if (certainty === "key") return isSecretLiteral(value, certainty);
  if (PLACE.test(value) || TYPE.test(value)) return false;
  return certainty === "password" || value.length >= 12 || isSecretLiteral(value, certainty);
}

/** Whether a secret is unlike any word of ordinary code, so that it can be masked wherever it stands. */
export function isDistinctive(value: string): boolean {
  const isPhrase = value.length >= (/^[A-Za-z]+$/.test(value) ? 16 : 12);
  return looksLikePassword(value) || (isPhrase && !namesASecret(value) && !PLACE.test(value));
}
