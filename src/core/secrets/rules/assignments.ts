// A value that is assigned to a secret's name, in code, in settings or in a log.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the examples hold other languages' variables
import { isSecretLiteral, isSecretSetting, looksLikeCode, looksLikePassword, looksRandom } from "../values.ts";
import { QUOTED, SECRET_NAME_TRIGGER, SPACE } from "./pieces.ts";
import { ignoreCase, isSecretInCode, isSecretValue, type SecretRule, type ValueContext } from "./rule.ts";

/** In `hidden ? "password" : "text"`, the colon assigns nothing. */
const CONDITIONAL_BRANCH = String.raw`[?] ?["'][\w.-]{1,80}`;
/** In Vue's `:password="model"`, the string is an expression. */
const VUE_BINDING = String.raw`(?:\s[:@]|v-(?:bind|model):)[\w.-]{1,80}(?==")`;
/** What may stand between a name and its sign: a closing quote, C#'s `{ get; set; }`, or a type as in `: string`. */
const END_OF_NAME = String.raw`(?:\\?["']\]?| ?\{ ?get; ?set; ?\}|: ?[\w&<>[\]?]{1,30}(?= ?=)| string)?`;
/** A space assigns only after a line's first word, as in Gradle, or after an option such as `-Password`. */
const ASSIGNING_SPACE = String.raw`(?<=(?:^|\n)[ \t+-]{0,40}[\w.]{1,60}|[ \t]--?[\w-]{1,40}) `;
const ASSIGNMENT_SIGN = `(?:=>|[:?]?=|:|${ASSIGNING_SPACE})`;

/** A name after one of these signs is inside another value, such as a connection string, which has its own rule. */
const NOT_INSIDE_A_VALUE = String.raw`(?<![;"'?&(,{] ?[\w.:/-]{1,80})`;
/** The rest of the line, up to a comment or the end of an XML tag. */
const REST_OF_SETTING = String.raw`(?!#\s)[^\s"'=|>](?:(?!" ?/?>|</|[ \t]#)[^\r\n]){0,16000}`;
/** The start of a YAML list, map, tag or alias, as in `*defaults`, or a line of code, as in `string;`. */
const STRUCTURE_OR_CODE = /^[{[!*&]\D*$|[;,{]$/;

/** In a URL, the value ends where `&next=` begins. */
const NO_NEXT_PARAMETER = String.raw`(?!&(?:\w{1,40}=|amp;))`;
/** `--password`, `db.password` or `DB_PASSWORD`, but not a keyword argument such as `password`. */
const OPTION_OR_VARIABLE = /^-|\.|^[A-Z\d_]+$/;

/** The colon in `${DB_PASSWORD:default}` or `${DB_PASSWORD:-default}`. */
const PLACEHOLDER_DEFAULT = String.raw`(?<=\$\{[\w.-]{1,80}):[-=]?(?=[^{}\r\n]{1,200}\})`;
/** `|| "`, `?? "` or Python's `or "`. */
const FALLBACK_OPERATOR = String.raw`(?:["'][\])])? ?(?:\|\||\?\?|or) ?["']`;

function isUnquotedSetting(value: string, { certainty, source }: ValueContext): boolean {
  if (!source.settings || STRUCTURE_OR_CODE.test(value)) return false;
  if (source.code && looksLikeCode(value)) return false;
  return isSecretSetting(value, certainty);
}

function isVariableValue(value: string, { name, certainty, source, after }: ValueContext): boolean {
  const isInCode = source.code || /^[;,()<]/.test(after) || looksLikeCode(value);
  return !isInCode && OPTION_OR_VARIABLE.test(name) && isSecretLiteral(value, certainty);
}

/** With no quotes and outside a settings file, only the value's own look tells it from a variable. */
function isUnlikeAVariable(value: string, { certainty }: ValueContext): boolean {
  if (looksLikeCode(value) || !isSecretLiteral(value, certainty)) return false;
  if (/^\d+$/.test(value)) return certainty === "password" && value.length >= 6;
  return looksLikePassword(value) || /^[\da-f]{16,}$/.test(value);
}

export const ASSIGNMENT_RULES: SecretRule[] = [
  {
    // A string that is assigned to the name, in any language.
    name: "quoted-value",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?<!${CONDITIONAL_BRANCH}|${VUE_BINDING})${END_OF_NAME}${SPACE}${ASSIGNMENT_SIGN}${SPACE}${QUOTED}`,
    accepts: isSecretValue,
    examples: [
      'String password = "«kingdee»";',
      'const password: string = "«kingdee»";',
      'public string Password { get; set; } = "«kingdee»";',
      'form["pwd"] = @"«kingdee»";',
      "'password' => '«kingdee»',",
      '{ "apiToken": "«abc.def123»", "apiUrl": "http://erp/route" }',
      '{\\"client_secret\\":\\"«abc123»\\"}',
      "CREATE LOGIN erp WITH PASSWORD=N'«Kd@2024»'",
      '<Connector keystorePass="«changeit»"/>',
      "keyPassword '«release»'",
      'Invoke-Sqlcmd -Password "«kingdee»"',
      'STRIPE_KEY = "«Zq7madeUp91x»"',
      ['{ "password": "«金蝶 \\"2024»", "user": "sa" }', "ok-cosmic.json"],
      ["password: '«two words»' # old", "application.yml"],
      ['{ "password": "Enter your password" }', "locales/en.json"],
      ['{ "password": "", "token": "{env:TOKEN}" }', "ok-cosmic.json"],
      'return { token: "EOF", key: "FBillNo" };',
      'static final String KEY_PASSWORD = "user.password";',
      'password: "请输入密码"',
      '<Strength :password="modelValue" />',
      'text.append(", password=").append(password);',
      '"@inquirer/password": "^5.1.1",',
      'if (password == "kingdee") return;',
      'type = hidden ? "password" : "text";',
      'String url = base + "?u=1&pwd="+encoded+"&v=2";',
    ],
  },
  {
    // In a settings file, a value needs no quotes.
    name: "setting",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`${NOT_INSIDE_A_VALUE}${SPACE}[=:]${SPACE}(?<value>${REST_OF_SETTING})`,
    accepts: isUnquotedSetting,
    examples: [
      ['db.password = «ab;c"d»', "cat db.properties"],
      ["db.pass=«$ecret1»", "db.properties"],
      ["X-KDApi-AppSec = «0a1b2c3d»", "kdwebapi.properties"],
      ["  password: «two words» # old", "config/application.yml"],
      ["STRIPE_KEY=«Zq7madeUp91x»\nNODE_ENV=production", ".env-prod"],
      ["password: $DB_PASSWORD\npwd: # none\nbypass: true\ntoken:\n  ttl: 5", "application.yml"],
      ["login.password=Password", "messages_en.properties"],
      ["interface Login {\n  password: string;\n}\nexport default { token: process.env.CI_TOKEN };", "site.config.ts"],
    ],
  },
  {
    // A YAML block whose first line is one word. Several words are a description.
    name: "yaml-block",
    trigger: SECRET_NAME_TRIGGER,
    onlyIn: ({ settings }) => settings,
    pattern: ignoreCase`: [|>][+-]?${SPACE}\r?\n[ +-] {1,80}(?<value>\S{1,16000})(?![^\r\n])`,
    accepts: isSecretValue,
    examples: [
      ["  password: >-\n    «kingdee»\n  user: sa", "application.yml"],
      ["  password: |\n    What the user typed", "openapi.yml"],
    ],
  },
  {
    // An environment variable or an option on a command line.
    name: "variable-or-option",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`=(?![=&])(?<value>(?:${NO_NEXT_PARAMETER}[^\s"'\x60;,()<\\]){1,16000})`,
    accepts: isVariableValue,
    examples: [
      "export DB_PASS=«kingdee»",
      "java -Ddb.password=«kingdee» Main",
      "systemProp.nexus_password=«kingdee»",
      "PWD=/home/li/erp",
      "connect(user, password=password)",
    ],
  },
  {
    // A value with no quotes anywhere else, as in a log or a URL.
    name: "bare-value",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?:\\?["'])?${SPACE}[=:：]${SPACE}(?!=)(?<value>(?:${NO_NEXT_PARAMETER}(?!["'\x60),;<>\\{|}])[!-~]){3,16000})`,
    accepts: isUnlikeAVariable,
    examples: [
      "Password: «Kd2024x9»",
      "AppSecret：«0a1b2c3d4e5f6a7b8c9d»",
      "withCredentials = _config$withCr,",
      '{ "user": "sa", "password": «123456», "port": 1433 }',
      "https://oapi.example.com/robot/send?access_token=«0a1b2c3d4e5f6a7b8c9d»&v=1",
      "password: string;",
      "String password = readPassword();",
      "const token = tokens[index];",
      "pwd = md5Pwd2;",
      '{ "max_token": 409600, "password": null }',
      "Version=4.0.0.0, PublicKeyToken=b77a5c561934e089",
    ],
  },
  {
    // The value that is used where a variable is not set.
    name: "default-of-a-variable",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?:${PLACEHOLDER_DEFAULT}|${FALLBACK_OPERATOR})(?<value>[^"'}\r\n]{1,200})`,
    accepts: isSecretInCode,
    examples: [
      "password: ${DB_PASSWORD:«kingdee»}",
      'env.JWT_SECRET || "«kingdee»"',
      'env["DB_PASSWORD"] ?? "«kingdee»"',
      "password: ${DB_PASSWORD}",
    ],
  },
  {
    // In a file such as .env, a random string is a secret under any name.
    name: "in-a-secrets-file",
    trigger: /=/g,
    onlyIn: ({ secrets }) => secrets,
    pattern: ignoreCase` ?["']?(?<value>[\w+/.-]{8,16000}={0,2})(?![^\s"'])`,
    accepts: looksRandom,
    examples: [["MAILGUN=«Zq7madeUp91x»\nMODEL=gpt-4o-2024-08-06", ".env"]],
  },
];
