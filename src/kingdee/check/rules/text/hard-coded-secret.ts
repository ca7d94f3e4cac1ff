import { say } from "../../../../core/language.ts";
import { asCall, findCallOn, findReceivingCall, getValueName } from "../../model/calls.ts";
import { findIndexEntries } from "../../model/search.ts";
import { findStrings, readConstantString } from "../../model/strings.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { isLauncher } from "../../platform/plugins.ts";
import type { CheckRule, Hit } from "../../rule.ts";

const SECRET = "passw(?:or)?d|pwd|secret|token|(?:api|app|access|private|secret|sign|aes)_?key";
const ACCOUNT = "user_?name|login_?name|acct_?id|account_?id|db_?id";
/** A telling name and what gives it a value, up to the literal's quote: `appSecret = ` or `"password", `. */
const NAMED = new RegExp(
  `(${SECRET}|${ACCOUNT}|user|account)(\\w{0,20})["']?\\]?\\s*(?:[=:,(]|\\{[\\w\\s;]{4,40}\\}\\s*=)\\s*[@u]?(?=["'])`,
  "gi",
);
/** The name is of something about the secret, such as `tokenUrl`. */
const ABOUT =
  /key|field|name|ur[li]|path|api|type|label|param|header|prefix|col|cache|msg|tip|regex|pattern|form|entity|table|id$/i;
/** In an ERP, a plain `user` or `account` is more often a field or a ledger's account. */
const LOGIN = /^(?:admin\w*|root|sa|kingdee|1\d{10}|\w+@[\w.]+)$/i;
/** A password inside an address: `://user:secret@host`. */
const IN_ADDRESS = /:\/\/[\w.-]+:[^\s"'/@{$%]+@\w/g;
/** `;password=secret` in a connection string or a query, or `\"password\": \"secret` in JSON. A placeholder does not match. */
const CONNECTION_STRING = /(?:password|pwd|secret|access_token)(?:=(?<=[;?&]\s*\w+=)(?![{%"'\s;&\\])|\\":\s*\\"\w)/gi;
/** `Bearer ` or `Basic ` with a token of at least 16 characters. */
const AUTHORISATION = /(?:Bearer|Basic) (?=[a-zA-Z]*\d)[\w+/.=-]{16}/g;
/** Where the password stands among the arguments of a call or a constructor that logs in. */
const LOGINS: Record<string, number> = {
  Login: 2,
  ValidateLogin: 2,
  LoginByAppSecret: 3,
  getConnection: 2,
  NetworkCredential: 1,
  UsernamePasswordCredentials: 1,
};
const LOGS_IN = new RegExp(`^(?:${Object.keys(LOGINS).join("|")})$`);

export const hardCodedSecret: CheckRule = {
  name: "hard-coded-secret",
  severity: "error",
  reason: say(
    "写在代码里的密码和账号会进入版本库和安装包，换环境时还要重新编译。",
    "A password or an account in the code ends up in version control and in every package, and another environment needs another build.",
  ),
  fix: say(
    "从系统参数或配置中读取；已提交过的密码请更换。",
    "Read it from a system parameter or the configuration. Change any password that has been committed.",
  ),
  message: (what) => say(`${what} 的值被写死在代码中。`, `The value of ${what} is written into the code.`),
  examples: {
    java: {
      failing: 'String appSecret = "9fK2mQ7xLp41";',
      clean: 'String appSecret = settings.getString("app_secret");',
    },
    csharp: {
      failing: 'var ok = client.Login(account, user, "Kd@2024x", 2052);',
      clean: 'var ok = client.Login(account, user, ConfigurationManager.AppSettings["ErpPassword"], 2052);',
    },
    python: {
      failing: 'password = "Kd@2024x"',
      clean: 'passwordField = "FPassword"',
    },
    kingscript: {
      failing: `
const appSecret = "9fK2mQ7xLp41";`,
      clean: `
const appSecret = settings.getString("app_secret");`,
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    const logins = [...findIndexEntries(file, "call", LOGS_IN), ...findIndexEntries(file, "new", LOGS_IN)].flatMap(
      ({ node: login, name }) => {
        const password = (asCall(login) ?? login.as("new"))?.args[LOGINS[name] ?? -1];
        return password?.kind === "string" && readConstantString(password) ? password : [];
      },
    );
    const tokens = findStrings(file, AUTHORISATION);
    return [
      ...findNamedSecrets(file),
      ...logins.map((at) => ({ at, what: "password" })),
      ...findStrings(file, CONNECTION_STRING).map((at) => ({ at, what: "password" })),
      ...tokens.map((at) => ({ at, what: "Authorization" })),
      ...findStrings(file, IN_ADDRESS).map((at) => ({ at, what: "password" })),
    ];
  },
};

/** A finding names what holds the secret, and never repeats the secret. */
function findNamedSecrets(file: SourceFile): Hit[] {
  return [...file.text.matchAll(NAMED)].flatMap((match) => {
    const [whole, word = "", suffix = ""] = match;
    if (ABOUT.test(suffix) || (/^(?:user|account)$/i.test(word) && suffix)) return [];

    const quote = file.at(match.index + whole.length);
    const at = quote.grammarKind === "string_start" ? quote.parent : quote;
    const what = findNameGivenTo(at);
    const value = at?.kind === "string" && at.start > match.index ? readConstantString(at) : undefined;
    if (!at || !what || !value || /^(?:KEY|FID|FIELD|ENTRY|SUBENTRY|PARAM|HEADER)_/.test(what)) return [];
    return isSecret(value, word) ? { at, what } : [];
  });
}

function isSecret(value: string, word: string): boolean {
  if (/^(?:user|account)$/i.test(word)) return LOGIN.test(value);

  // A value such as "app_secret" is the key under which the secret is kept.
  const looksLikeName = /^[a-z\d]*[_.][a-z_.]+$|^[a-z_.-]+$/i.test(value);
  const isKey = looksLikeName && normaliseName(value).includes(normaliseName(word));
  // Such as "${password}", "xxx", "***" or "your key".
  const isPlaceholder = /\s|^[/$#{<*]|[:=]$|^[!-/]+$|^x+$|^your/i.test(value);
  const isProse = /[\u4e00-\u9fff]/.test(value) && !/user|login/i.test(word);
  return !isKey && !isPlaceholder && !isProse;
}

const normaliseName = (name: string) =>
  name
    .toLowerCase()
    .replace(/[_.-]/g, "")
    .replace(/pwd|passwd/, "password");

/** The variable, setter or key that a literal is the value of. */
function findNameGivenTo(literal: Node | undefined): string | undefined {
  if (!literal) return undefined;
  const conversion = findCallOn(literal);
  if (conversion && /^(?:toCharArray|getBytes)$/.test(conversion.name)) return findNameGivenTo(conversion.node);

  // `password = "…"` or `settings["password"] = "…"`
  const { parent } = literal.wrapped;
  const target = parent?.as("variable")?.name ?? parent?.as("assign")?.target;
  if (target) return getValueName(target) || readConstantString(target.as("index")?.key ?? target.last);

  // `{ "password": "…" }`
  if (parent?.grammarKind === "pair" || isEntry(parent)) return readConstantString(parent?.parts[0]);

  // `login(password: "…")`
  const [label, labelled] = literal.parent?.grammarKind.endsWith("argument") ? literal.parent.parts : [];
  if (labelled) return label?.text;

  // `setPassword("…")` or `put("password", "…")`
  const call = asCall(findReceivingCall(literal));
  if (!call || !/^(?:put|set|add|header|fluentPut)/i.test(call.name) || call.args.length > 2) return undefined;
  return call.args.length === 1 ? call.name : readConstantString(call.args[0]);
}

/** `{ "password", "…" }` in a C# dictionary. */
const isEntry = (node: Node | undefined) =>
  node?.grammarKind === "initializer_expression" && node.parent?.kind === "list" && node.parts.length === 2;
