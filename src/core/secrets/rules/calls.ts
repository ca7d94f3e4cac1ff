// A secret that code passes to a function.
import { isSecretLiteral, looksLikePassword } from "../values.ts";
import { QUOTED, SECRET_NAME_TRIGGER } from "./pieces.ts";
import { ignoreCase, isSecretInCode, type SecretRule, type ValueContext } from "./rule.ts";

/** The name is the first argument of a call such as `setProperty("` or `environ.get("`. */
const IS_FIRST_ARGUMENT = String.raw`(?<=(?:put|add|set|param|define|env|property|header)\w{0,20}(?:\.get)?\( ?["'][\w.:-]{1,80})`;

/** A word such as `password` is surer than one such as `key`, so less is asked of the string beside it. */
function isSecretBesideName(value: string, { name }: ValueContext): boolean {
  if (/pass|pwd|auth/i.test(name)) return isSecretLiteral(value, "token") && looksLikePassword(value);
  return isSecretLiteral(value, "key");
}

export const CALL_RULES: SecretRule[] = [
  {
    // A call whose first argument is a secret's name, and whose second is its value.
    name: "named-argument",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`${IS_FIRST_ARGUMENT}["'], ?${QUOTED}`,
    accepts: isSecretInCode,
    examples: [
      'System.setProperty("redis.password", "«kingdee»");',
      "define( 'DB_PASSWORD', '«kingdee»' );",
      'os.environ.get("DB_PASSWORD", "«kingdee»")',
      'List.of("password", "name")',
    ],
  },
  {
    // A setter or a builder's method that is named after the secret.
    name: "setter",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?<=\b(?:set|with)\w{1,40}|\.(?:password|\w{1,20}Secret|apiKey|token))\(${QUOTED}`,
    accepts: isSecretInCode,
    examples: ['source.setPassword("«kingdee»");', 'builder.password("«kingdee»")', 'model.getPassword("admin")'],
  },
  {
    // In a call that logs in, the secret is the last string. One more argument, such as a locale, may follow it.
    name: "login-call",
    trigger: /(?:getConnection|setConfigUrl|login|AppSecret|Credentials?|BasicAuth|auth ?= ?)\(/gi,
    pattern: ignoreCase`(?:[^,()\r\n]{1,200}, ?){1,3}["'](?<value>[^"'\s]{1,200})(?=["'](?:, ?\w{1,20})?\))`,
    accepts: isSecretInCode,
    examples: [
      'client.ValidateLogin("5f0a1b", "Administrator", "«Kd@2024»", 2052);',
      'client.LoginByAppSecret(account, user, appId, "«0a1b2c»", lcid);',
      'DriverManager.getConnection(url, "sa", "«kingdee»");',
      'new NetworkCredential("li", "«kingdee»")',
      "client.ValidateLogin(account, user, password, 2052);",
    ],
  },
  {
    // Whatever the code does with it, a string that looks like a secret and stands near a secret's name is one.
    name: "string-beside-a-name",
    trigger:
      /(?:pass(?:word|wd)|pwd|secret|token|key|credential|auth(?!or)|(?:en|de)crypt|hmac)\w{0,30}(?=\(|\.\w| ?[=!]=| ?= ?\w)|\b(?:LTAI|AKIA|AKID)\w{12,40}["']/gi,
    pattern: ignoreCase`[^"'\r\n;:]{0,80}["'](?<value>[^"'\s]{6,2000})(?=["'])`,
    accepts: isSecretBesideName,
    examples: [
      'byte[] Key = Encoding.UTF8.GetBytes("«Zq7madeUp91xZq7m»");',
      'if (pwd.equals("«Kd@2024»")) return;',
      'build(endpoint, "LTAI«Zq7madeUp91xZq7m»", "«Xw3kP9qL2mZr8TnB»");',
      '<assemblyIdentity name="Types" publicKeyToken="89845dcd8080cc91" />',
      'if (key.equals("FEntity_Link2")) return;',
    ],
  },
];
