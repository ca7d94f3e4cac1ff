// Passwords that people write in notes and messages, in Chinese or English.
import { looksLikeCode, looksLikePassword, looksRandom } from "../values.ts";
import { ignoreCase, type SecretRule, type ValueContext } from "./rule.ts";

const SPOKEN_NAME_TRIGGER =
  /(?:pass(?:word|wd|phrase)|pwd|\bsecret|\btoken|api[ _-]?key|access[ _-]?key)(?= )|密码|口令|[密秘]钥|令牌/gi;
/** What joins the word to its value: " is ", "：", "改为", or a table's bar. Markdown's stars may stand around it. */
const LINKING_WORDS = String.raw`(?:[ \t]{1,8}(?:is |was )?|[ \t*]{0,8}(?:[:=：|]|[改设置]{0,2}[是为成][:：]?)?[ \t*]{0,8})`;
/** A sentence's full stop is no part of the value, and a number before 位, 个 or 次 is a count. */
const END_OF_SPOKEN_VALUE = String.raw`\.?(?![\w@#!$%^&*+=./~(位个次-])(?<!\.)`;

const USUAL_ACCOUNT = String.raw`\b(?:sa|root|admin(?:istrator)?|postgres|system)(?=["'\x60*]{0,2} {0,20}[/:,|])`;
const LABELLED_ACCOUNT = String.raw`(?:账号|帐号|用户名?)[:： ]{1,2}\w{1,30}(?= ?\/)`;
const NET_USE_COMMAND = String.raw`\bnet use (?:\w: )?\S{1,200}(?: \/user:\S{1,100})?(?= )`;
/** A digit near a sign, as in `Prod@2024`, or a word and then a number, as in `Toor2020`. */
const HANDMADE_PASSWORD = /[@#!$%^&*]\w{0,9}\d|\d[@#!$%^&*]|^[A-Z]?[a-z]+\d{3,8}$/;

/** Parsers' errors speak of tokens too, so only a random string counts as one. */
function isSpokenSecret(value: string, { name }: ValueContext): boolean {
  if (looksLikeCode(value) || value.includes("=")) return false;
  if (/token|令牌/i.test(name)) return looksRandom(value);
  return looksLikePassword(value) || /^\d{6,}$/.test(value);
}

export const PROSE_RULES: SecretRule[] = [
  {
    // A sentence that names a secret and then gives it.
    name: "sentence",
    trigger: SPOKEN_NAME_TRIGGER,
    undecided: /[\s*:=：|改设置是为成“]{0,30}(?:(?:is|was) “?)?[!-~]{0,200}$/iy,
    pattern: ignoreCase`${LINKING_WORDS}["'“\x60]?(?<value>[\w@#!$%^&*+=./~-]{5,200}?)${END_OF_SPOKEN_VALUE}`,
    accepts: isSpokenSecret,
    examples: [
      "the password is «Kd2024x9» for that account",
      "数据库密码是«Kd@2024»，端口 1433",
      "密码：«123456»",
      "svn update --username li --password «Kd2024»",
      "machine erp login li password «Kd2024»",
      "the password is wrong",
      "  --password TEXT  The password",
      "Unexpected token '}' at line 3",
      "密码为UTF-8编码，密钥为SHA256摘要",
      "密码：6-20位，区分大小写",
      'log.info("密码：" + password);',
    ],
  },
  {
    // A password that follows an account's name, with no word that announces it.
    name: "after-an-account",
    trigger: new RegExp(`${USUAL_ACCOUNT}|${LABELLED_ACCOUNT}|${NET_USE_COMMAND}`, "gi"),
    pattern: ignoreCase`["'\x60*]{0,2} {0,20}[/:,| ] {0,20}["'\x60]?(?<value>[A-Za-z\d][\w@#!$%^&*]{5,40})(?![\w@#!$%^&*./(-])`,
    accepts: (value) => /[A-Za-z]/.test(value) && HANDMADE_PASSWORD.test(value),
    examples: [
      "| 生产库 | 10.0.0.8 | sa | «Prod@2024» |",
      "测试账号：li/«Kd2024»",
      'echo "root:«Toor2020»" | chpasswd',
      "net use Z: \\\\erp\\bin /user:li «Kd@2024»",
      "GET /admin/users, chown root:wheel",
    ],
  },
];
