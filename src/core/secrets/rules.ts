// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the examples hold other languages' variables
// The one table of how secrets are written, for tool results, lessons and hooks alike.
import type { Certainty } from "./names.ts";
import type { TextOrigin } from "./source.ts";
import { isSecretLiteral, isSecretSetting, looksLikeCode, looksLikePassword, looksRandom } from "./values.ts";

/** Where a value was found. */
export interface ValueContext {
  /** The name that the trigger ends, such as `spring.datasource.password`. */
  name: string;
  certainty: Certainty;
  source: TextOrigin;
  /** The few characters on either side of the value. */
  before: string;
  after: string;
}

export interface SecretRule {
  name: string;
  /** What is searched for. A secret always lies after its trigger, so a stream can pass on everything before it. */
  trigger: RegExp;
  /** Where the rule holds for some kinds of file only. */
  onlyIn?(source: TextOrigin): boolean;
  /** Tried where the trigger ends. It ends with the group `value`, and every repetition in it is bounded. */
  pattern: RegExp;
  /**
   * For a trigger that prose has too: matches the rest of an unfinished line while that may still become a secret.
   * Without it, a stream waits for the line's end.
   */
  undecided?: RegExp;
  /** Where the value is a block: the parts of it that may be secret. */
  parts?: RegExp;
  /** Placeholders and variables are turned down before this is asked. */
  accepts?(value: string, context: ValueContext): boolean;
  /** Each is a test. «» marks what is masked, and a second string is the file that the text is from. */
  examples: (string | [text: string, source: string])[];
}

/** Builds a rule's pattern. It ignores case unless it is made with `exact`. */
const pattern = (text: TemplateStringsArray, ...parts: string[]) => new RegExp(String.raw(text, ...parts), "iy");
const exact = (text: TemplateStringsArray, ...parts: string[]) => new RegExp(String.raw(text, ...parts), "y");

const SPACE = String.raw`[ \t]{0,40}`;
const ENTITY = "&(?:amp|lt|gt|quot|apos);";
/** A string in any kind of quotes, which are escaped where JSON stands inside JSON. */
const QUOTED = String.raw`(?:[@nubr]|\\)?(?<quote>["'\x60])(?:\k<quote>{2})?(?<value>(?:(?!\\?\k<quote>)[^\r\n]|(?<!\\\k<quote>[^\r\n]{0,99})\\\k<quote>(?![,}])){1,16000})`;
const NO_NEXT_PARAMETER = String.raw`(?!&(?:\w{1,40}=|amp;))`;
const ARGUMENT = String.raw`["']?(?<value>(?<=")[^"\r\n]{1,200}|(?<=')[^'\r\n]{1,200}|[^\s"';|&\x60]{1,200})`;
const UNFINISHED_WORD = /[!-~]{0,200}$|[!-~]{200}/y;
const LATER_ARGUMENT = String.raw`(?:\.exe)?"?(?: [^\r\n|;&]{0,300}?)? `;
const AFTER_NAME_ATTRIBUTE = String.raw`(?<=(?:key|name)["']?[=:>] ?["']?[\w.:-]{1,80})`;
const VALUE_ATTRIBUTE = String.raw`(?:\bvalue"?[=:] ?["']?|<(?:param-)?value(?: [^<>\r\n]{0,80})?>)`;
/** One character between a name and its value, such as a diff's sign or a search's path. */
const NO_OTHER_NAME = String.raw`(?:(?!\b(?:key|name)"?[=:]|/>|<(?!/))[^\r\n])`;
/** A diff has the old value between the name and the new one. */
const OLD_VALUE = String.raw`\r?\n-[ \t]{0,80}<?value[^\r\n]{0,300}`;

/** A name that may be a secret's, before a sign that may lead to its value. `judgeName` has the last word. */
export const NAME =
  /(?:pass|pwd?|psw|secret|token|key|credential|auth|appsec|salt|sig|_sk|密码|口令|[密秘]钥|令牌)[\w.-]{0,24}(?=[\\"'\]<>(\r\n]|[ \t]{0,40}(?:[=:："'{|?]))/gi;
const SPOKEN_NAME =
  /(?:pass(?:word|wd|phrase)|pwd|\bsecret|\btoken|api[ _-]?key|access[ _-]?key)(?= )|密码|口令|[密秘]钥|令牌/gi;
const CLIENT =
  /\b(?:sqlplus|sqlldr|(?:exp|imp)(?:dp)?(?= )|disql|sqlcmd|osql|bcp|mysql\w{0,8}|mongo\w{0,8}|redis-cli|sshpass|docker login|curl)\b/gi;
const SCHEME = /:\/\/|jdbc:oracle:/g;

const TOKEN_PREFIXES = [
  "sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|pplx-|hf_", // model providers and Stripe
  "gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|npm_|pypi-|dckr_pat_|AKCp|sq[apu]_", // code hosts and registries
  "AKIA|ASIA|LTAI|AKID|AIza|GOCSPX-|ya29\\.|do[por]_v1_|hv[sb]\\.|dapi|AGE-SECRET-KEY-", // clouds and vaults
  "xox[abeoprs]-|xapp-|SG\\.|shp(?:at|ca|pa|ss)_|gl(?:c|sa)_|lin_api_|ntn_|PMAK-|sntry[su]_|ATATT", // services
];

const byName = (value: string, { certainty, source }: ValueContext) =>
  source.settings ? isSecretSetting(value, certainty) : isSecretLiteral(value, certainty);
const asLiteral = (value: string, { certainty }: ValueContext) => isSecretLiteral(value, certainty);
/** Markup holds settings as often as labels. A label has Chinese in it, or the word "password". */
const inMarkup = (value: string, context: ValueContext) => byName(value.replaceAll(" ", "_"), context);

/** With no quotes and outside a settings file, only the value's own look tells it from a variable. */
function standsOut(value: string, { certainty }: ValueContext): boolean {
  if (looksLikeCode(value) || !isSecretLiteral(value, certainty)) return false;
  if (/^\d+$/.test(value)) return certainty === "password" && value.length >= 6;
  return looksLikePassword(value) || /^[\da-f]{16,}$/.test(value);
}

export const SECRET_RULES: SecretRule[] = [
  {
    name: "quoted-value",
    trigger: NAME,
    pattern: pattern`(?<![?] ?["'][\w.-]{1,80}|(?:\s[:@]|v-(?:bind|model):)[\w.-]{1,80}(?=="))(?:\\?["']\]?| ?\{ ?get; ?set; ?\}|: ?[\w&<>[\]?]{1,30}(?= ?=)| string)?${SPACE}(?:=>|[:?]?=|:|(?<=(?:^|\n)[ \t+-]{0,40}[\w.]{1,60}|[ \t]--?[\w-]{1,40}) )${SPACE}${QUOTED}`,
    accepts: byName,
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
    name: "setting",
    trigger: NAME,
    pattern: pattern`(?<![;"'?&(,{] ?[\w.:/-]{1,80})${SPACE}[=:]${SPACE}(?<value>(?!#\s)[^\s"'=|>](?:(?!" ?/?>|</|[ \t]#)[^\r\n]){0,16000})`,
    accepts: (value, { certainty, source }) =>
      source.settings &&
      !(source.code && looksLikeCode(value)) &&
      !/^[{[!*&]\D*$|[;,{]$/.test(value) &&
      isSecretSetting(value, certainty),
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
    name: "yaml-block",
    trigger: NAME,
    onlyIn: ({ settings }) => settings,
    pattern: pattern`: [|>][+-]?${SPACE}\r?\n[ +-] {1,80}(?<value>\S{1,16000})(?![^\r\n])`,
    accepts: byName,
    examples: [
      ["  password: >-\n    «kingdee»\n  user: sa", "application.yml"],
      ["  password: |\n    What the user typed", "openapi.yml"],
    ],
  },
  {
    name: "variable-or-option",
    trigger: NAME,
    pattern: pattern`=(?![=&])(?<value>(?:${NO_NEXT_PARAMETER}[^\s"'\x60;,()<\\]){1,16000})`,
    accepts: (value, { name, certainty, source, after }) =>
      !source.code &&
      !/^[;,()<]/.test(after) &&
      /^-|\.|^[A-Z\d_]+$/.test(name) &&
      !looksLikeCode(value) &&
      isSecretLiteral(value, certainty),
    examples: [
      "export DB_PASS=«kingdee»",
      "java -Ddb.password=«kingdee» Main",
      "systemProp.nexus_password=«kingdee»",
      "PWD=/home/li/erp",
      "connect(user, password=password)",
    ],
  },
  {
    name: "bare-value",
    trigger: NAME,
    pattern: pattern`(?:\\?["'])?${SPACE}[=:：]${SPACE}(?!=)(?<value>(?:${NO_NEXT_PARAMETER}(?!["'\x60),;<>\\{|}])[!-~]){3,16000})`,
    accepts: standsOut,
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
    name: "default-of-a-variable",
    trigger: NAME,
    pattern: pattern`(?:(?<=\$\{[\w.-]{1,80}):[-=]?(?=[^{}\r\n]{1,200}\})|(?:["'][\])])? ?(?:\|\||\?\?|or) ?["'])(?<value>[^"'}\r\n]{1,200})`,
    accepts: asLiteral,
    examples: [
      "password: ${DB_PASSWORD:«kingdee»}",
      'env.JWT_SECRET || "«kingdee»"',
      'env["DB_PASSWORD"] ?? "«kingdee»"',
      "password: ${DB_PASSWORD}",
    ],
  },
  {
    name: "connection-string",
    trigger: NAME,
    pattern: pattern`(?<=(?:[;"'?&] ?|:\d{2,5},)(?:password|pwd))(?:(?<=[?&,]\w{1,8})=(?=(?<query>[^\s"'&;,<]{1,200}))| ?= ?(?<=;[^;]{1,12}|(?=[^\r\n"]{1,200};[\w ]{1,30}=))(?<!\b(?:var|let|string|self|this)\b[^\r\n"']{0,300})(?<=(?:server|source|host|uid|user|id|database|catalog|dsn|driver|port|jdbc|")[^\r\n]{0,300})'?)(?<value>\k<query>(?<![=' ])|(?<=')[^'"\r\n]{1,200}(?=')|&quot;[^"\r\n]{1,200}?&quot;|(?!\{)(?:${ENTITY}|[^;"'\r\n]){1,200}(?=[;"'])|[^;"'\s]{1,200}(?!\S))`,
    accepts: (value) => !/^\s*[+{]|^[?@:]\w*[\s,]|^\w+\.\w+\(/.test(value),
    examples: [
      '<add name="db" connectionString="Server=db;User ID=sa;Password=«Kd#2024»;" />',
      "10.0.0.2:6379,password=«kingdee»,ssl=false",
      "Data Source=.;uid=sa;pwd=«kingdee»",
      '"Data Source=db; Password=«Kd(2024) x»;Pooling=true"',
      '"Password=«kingdee»;User ID=sa"',
      ['connectionString="Server=db;Password=«Kd&amp;2024»;Pooling=true" />', "web.config"],
      'connectionString="Server=db;Password=«&quot;a;b&quot;»;Pooling=true"',
      "Server=db;Password='«ab;c d»';",
      "jdbc:postgresql://db/erp?user=app&password=«kingdee»&ssl=true",
      ["db.url=jdbc:sqlserver://db;password=«kingdee»;encrypt=true", "db.properties"],
      'url = "Server=db;Password=" + password;',
      `"Server=db;Password='" + password + "';"`,
      '"Server=db;Password={0};"',
      '"update tk_user set flag=1 where name=? and password=?"',
    ],
  },
  {
    name: "odbc-braces",
    trigger: NAME,
    pattern: pattern`(?<=; ?(?:password|pwd))=\{(?<!(?:\$@?|\bf)["'][^\r\n]{0,300})(?!\{|\d\d?\}|env:|file:)(?<value>(?:\}\}|[^}\r\n]){1,200})(?=\})`,
    accepts: (value) => !/^[a-z_.]*(?:pass|pwd)[a-z_]*$/i.test(value),
    examples: [
      "Driver={SQL Server};Server=db;Uid=sa;Pwd={«a;b}}c»};",
      "Driver={SQL Server};Uid={user};Pwd={password};",
      '$"Server={host};Pwd={Settings.Value};"',
    ],
  },
  {
    name: "named-argument",
    trigger: NAME,
    pattern: pattern`(?<=(?:put|add|set|param|define|env|property|header)\w{0,20}(?:\.get)?\( ?["'][\w.:-]{1,80})["'], ?${QUOTED}`,
    accepts: asLiteral,
    examples: [
      'System.setProperty("redis.password", "«kingdee»");',
      "define( 'DB_PASSWORD', '«kingdee»' );",
      'os.environ.get("DB_PASSWORD", "«kingdee»")',
      'List.of("password", "name")',
    ],
  },
  {
    name: "setter",
    trigger: NAME,
    pattern: pattern`(?<=\b(?:set|with)\w{1,40}|\.(?:password|\w{1,20}Secret|apiKey|token))\(${QUOTED}`,
    accepts: asLiteral,
    examples: ['source.setPassword("«kingdee»");', 'builder.password("«kingdee»")', 'model.getPassword("admin")'],
  },
  {
    name: "login-call",
    trigger: /(?:getConnection|setConfigUrl|login|AppSecret|Credentials?|BasicAuth|auth ?= ?)\(/gi,
    pattern: pattern`(?:[^,()\r\n]{1,200}, ?){1,3}["'](?<value>[^"'\s]{1,200})(?=["'](?:, ?\w{1,20})?\))`,
    accepts: asLiteral,
    examples: [
      'client.ValidateLogin("5f0a1b", "Administrator", "«Kd@2024»", 2052);',
      'client.LoginByAppSecret(account, user, appId, "«0a1b2c»", lcid);',
      'DriverManager.getConnection(url, "sa", "«kingdee»");',
      'new NetworkCredential("li", "«kingdee»")',
      "client.ValidateLogin(account, user, password, 2052);",
    ],
  },
  {
    name: "xml-element",
    trigger: NAME,
    pattern: pattern`(?:(?<=<[\w:.-]{1,80})|(?<=<(?:property|entry|prop|string) (?:key|name)=["'][\w.:-]{1,80})["'])>(?:<value>)?(?:<!\[CDATA\[)?(?<value>(?<=\[)[^\r\n]{1,2000}?(?=\]\]>)|[^<\r\n]{1,16000}(?=</))`,
    accepts: inMarkup,
    examples: [
      "<password>«kingdee»</password>",
      "<Password><![CDATA[«1a<b»]]></Password>",
      '<property name="hibernate.connection.password">«kingdee»</property>',
      '<input name="password">Your password</input>',
      '/// <param name="password">What the user typed</param>',
      "<Key>FBillNo</Key>",
    ],
  },
  {
    name: "value-after-its-name",
    trigger: NAME,
    pattern: pattern`${AFTER_NAME_ATTRIBUTE}(?:${NO_OTHER_NAME}{0,100}?|[^\r\n>]{0,100}(?:(?<!/)>|</[\w-]{1,20}>)?(?:${OLD_VALUE})??\r?\n${NO_OTHER_NAME}{0,200}?)${VALUE_ATTRIBUTE}(?<value>(?<=")[^"\r\n]{1,16000}|(?<=')[^'\r\n]{1,16000}|(?<=>)[^<\r\n]{1,16000}|(?<=: )[^\s"']{1,16000})`,
    accepts: inMarkup,
    examples: [
      '<add key="AppSecret" value="«two words»" />',
      "<add key='Db' value='erp'/>\n<add key='DbPwd' value='«kingdee»'/>",
      "<param-name>password</param-name>\n<param-value>«kingdee»</param-value>",
      '<add key="DbPassword"\n  value="«kingdee»"/>',
      '<setting name="DbPassword" serializeAs="String">\n  <value>«kingdee»</value>',
      '- name: DB_PASSWORD\n  value: "«kingdee»"',
      '{ "name": "DB_PASSWORD", "value": "«kingdee»" }',
      '<property name="password" value="${db.password}"/>\n<property name="user" value="kingdee"/>',
      "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: erp",
    ],
  },
  {
    name: "new-value-in-a-diff",
    trigger: NAME,
    pattern: pattern`${AFTER_NAME_ATTRIBUTE}[^\r\n]{0,100}${OLD_VALUE}\r?\n\+[ \t]{0,80}${VALUE_ATTRIBUTE}(?<value>[^"'<\r\n]{1,2000})`,
    accepts: inMarkup,
    examples: [' <setting name="Pwd">\n-  <value>«first»</value>\n+  <value>«second»</value>'],
  },
  {
    name: "value-before-its-name",
    trigger: /<add[ \t]{1,40}value="/gi,
    pattern: pattern`(?<value>[^"\r\n]{1,2000})(?="[ \t]{1,40}key="[^"\r\n]{0,80}(?:password|pwd|secret|token|apikey)")`,
    examples: ['<add value="«kingdee»" key="DbPassword"/>', '<add value="erp" key="DbName"/>'],
  },
  {
    // A search shows the value of a .NET setting without the line that names it, and then it may be anything.
    name: "value-without-its-name",
    trigger: /<value\b/gi,
    pattern: pattern`(?<=(?:^|\n)[^<\n]{0,300}<value)(?<!(?:key|name)=[^\n]{0,300}(?:${OLD_VALUE})?\n[^\n]{0,300})[^<>\r\n]{0,80}>(?<value>[^<\r\n]{1,2000})`,
    onlyIn: ({ text }) => /\.(?:config|settings)(?![\w.])/i.test(text),
    examples: [
      ["  <value>«kingdee»</value>", "App.config"],
      ['<setting name="Server">\n  <value>erp</value>', "App.config"],
    ],
  },
  {
    name: "address",
    trigger: SCHEME,
    undecided: UNFINISHED_WORD,
    pattern: pattern`(?:(?<=/)[\w%.+$\\{}-]{0,100}:|(?<=:)\w{1,8}:[\w$#]{1,100}/)(?<value>[!#-&(-.0-~]{1,200})(?=@[\w[$/{(])`,
    accepts: (value) => !/^(?:pass(?:word|wd)?|pwd)$/i.test(value),
    examples: [
      "postgres://app:«p@ss1»@db:5432/erp",
      "jdbc:oracle:thin:scott/«tiger»@db:1521:orcl",
      "http://localhost:8080/@scope/name",
      "mysql://user:password@host/db",
    ],
  },
  {
    name: "go-data-source",
    trigger: /["'\x60=]\w{1,40}:(?=[!-~])/g,
    undecided: UNFINISHED_WORD,
    pattern: pattern`(?<value>[^\s"']{1,100}?)(?=@(?:tcp|unix)\()`,
    examples: ['sql.Open("mysql", "erp:«kingdee»@tcp(db:3306)/erp")', '"%s:%s@tcp(%s)/erp"'],
  },
  {
    name: "token-as-user",
    trigger: SCHEME,
    undecided: UNFINISHED_WORD,
    pattern: pattern`(?<value>\w{20,200})(?=@)`,
    accepts: looksRandom,
    examples: ["https://«0a1b2c3d4e5f6a7b8c9d»@errors.example.com/2", "ssh://continuous_integration@example.com"],
  },
  {
    name: "webhook",
    trigger: SCHEME,
    undecided: UNFINISHED_WORD,
    pattern: pattern`(?:hooks\.slack\.com/services/|open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/|qyapi\.weixin\.qq\.com/cgi-bin/webhook/send\?key=|discord\.com/api/webhooks/|api\.telegram\.org/bot)(?<value>[\w/:-]{20,200})`,
    examples: ["https://open.feishu.cn/open-apis/bot/v2/hook/«0a1b2c3d-0a1b-2c3d-4e5f»"],
  },
  {
    name: "in-a-secrets-file",
    trigger: /=/g,
    onlyIn: ({ secrets }) => secrets,
    pattern: pattern` ?["']?(?<value>[\w+/.-]{8,16000}={0,2})(?![^\s"'])`,
    accepts: looksRandom,
    examples: [["MAILGUN=«Zq7madeUp91x»\nMODEL=gpt-4o-2024-08-06", ".env"]],
  },
  {
    name: "pgpass",
    trigger: /:(?:\d{4,5}|\*):[\w*-]{1,60}:[\w*.-]{1,60}:/g,
    pattern: pattern`(?<value>[^\r\n]{1,200})`,
    onlyIn: ({ text }) => text.includes("pgpass"),
    examples: [["db:5432:erp:app:«kingdee»", ".pgpass"]],
  },
  {
    name: "sql-user",
    trigger: /identified (?:with \w{1,40} )?by |password (?=')/gi,
    pattern: pattern`(?<=\b(?:(?:create|alter) (?:user|role)|connect to|grant) [^;]{1,200})${ARGUMENT}`,
    examples: [
      "create user erp identified by «kingdee»;",
      "ALTER ROLE erp WITH LOGIN PASSWORD '«kingdee»';",
      "A bill is identified by its number.",
    ],
  },
  {
    name: "oracle-client",
    trigger: CLIENT,
    pattern: pattern`(?<=sqlplus|sqlldr|pdp|disql|(?:exp|imp)(?= \w{1,60}/\S{1,200}@))(?:\.exe)?(?: -\w{1,8})? (?:userid=)?["']?\w{1,60}/"?(?<value>[^\s"';|&]{1,200}?)(?=@[^@\s]{0,200}(?!\S)|[\s"';]|$)`,
    examples: ["sqlplus -S erp/«Kd@2024»@orcl", "expdp erp/«kingdee» schemas=erp", "sqlplus / as sysdba"],
  },
  {
    name: "client-option",
    trigger: CLIENT,
    pattern: exact`(?:(?<=sqlcmd|SQLCMD|osql|bcp)${LATER_ARGUMENT}-P ?|(?<=mysql\w{0,8})${LATER_ARGUMENT}-p|(?<=sshpass|login|mongo\w{0,8})${LATER_ARGUMENT}-p ?|(?<=redis-cli)${LATER_ARGUMENT}-a |(?<=curl)${LATER_ARGUMENT}(?:-u|--user) ["']?[^\s:]{1,100}:)${ARGUMENT}`,
    accepts: (value) => !/^\d{2,5}:\d{2,5}$/.test(value),
    examples: [
      "sqlcmd -S . -U sa -P «Kd@2024» -i fix.sql",
      "mysqldump -P3306 -uroot -p«kingdee» erp",
      'redis-cli -h db -a "«kingdee»" ping',
      "sshpass -p «kingdee» ssh erp",
      "curl -u admin:«kingdee» http://erp",
      "sqlcmd -S . -U sa -P %DB_PASSWORD%",
      "mysql -u root -p erp",
      "docker run --name mongo -p 27017:27017 mongo",
    ],
  },
  {
    name: "directive",
    trigger: /(?:\b(?:requirepass|masterauth)|-(?:store|key)pass|\bConvertTo-SecureString(?: -String)?) /g,
    pattern: pattern`(?!-)${ARGUMENT}`,
    accepts: (value, { source, after }) => source.settings || /^["']/.test(after) || looksLikePassword(value),
    examples: [
      ["requirepass «kingdee»", "redis.conf"],
      "keytool -list -storepass «Kd2024»",
      'ConvertTo-SecureString "«kingdee»" -AsPlainText',
      "set requirepass first",
    ],
  },
  {
    name: "sentence",
    trigger: SPOKEN_NAME,
    undecided: /[\s*:=：|改设置是为成“]{0,30}(?:(?:is|was) “?)?[!-~]{0,200}$/iy,
    pattern: pattern`(?:[ \t]{1,8}(?:is |was )?|[ \t*]{0,8}(?:[:=：|]|[改设置]{0,2}[是为成][:：]?)?[ \t*]{0,8})["'“\x60]?(?<value>[\w@#!$%^&*+=./~-]{5,200}?)\.?(?![\w@#!$%^&*+=./~(位个次-])(?<!\.)`,
    accepts: (value, { name }) =>
      !looksLikeCode(value) &&
      !value.includes("=") &&
      (/token|令牌/i.test(name) ? looksRandom(value) : looksLikePassword(value) || /^\d{6,}$/.test(value)),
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
    name: "after-an-account",
    trigger:
      /\b(?:sa|root|admin(?:istrator)?|postgres|system)(?=["'\x60*]{0,2} {0,20}[/:,|])|(?:账号|帐号|用户名?)[:： ]{1,2}\w{1,30}(?= ?\/)|\bnet use (?:\w: )?\S{1,200}(?: \/user:\S{1,100})?(?= )/gi,
    pattern: pattern`["'\x60*]{0,2} {0,20}[/:,| ] {0,20}["'\x60]?(?<value>[A-Za-z\d][\w@#!$%^&*]{5,40})(?![\w@#!$%^&*./(-])`,
    accepts: (value) => /[A-Za-z]/.test(value) && /[@#!$%^&*]\w{0,9}\d|\d[@#!$%^&*]|^[A-Z]?[a-z]+\d{3,8}$/.test(value),
    examples: [
      "| 生产库 | 10.0.0.8 | sa | «Prod@2024» |",
      "测试账号：li/«Kd2024»",
      'echo "root:«Toor2020»" | chpasswd',
      "net use Z: \\\\erp\\bin /user:li «Kd@2024»",
      "GET /admin/users, chown root:wheel",
    ],
  },
  {
    // Whatever the code does with it, a string like this beside such a word is a secret.
    name: "string-beside-a-name",
    trigger:
      /(?:pass(?:word|wd)|pwd|secret|token|key|credential|auth(?!or)|(?:en|de)crypt|hmac)\w{0,30}(?=\(|\.\w| ?[=!]=| ?= ?\w)|\b(?:LTAI|AKIA|AKID)\w{12,40}["']/gi,
    pattern: pattern`[^"'\r\n;:]{0,80}["'](?<value>[^"'\s]{6,2000})(?=["'])`,
    accepts: (value, { name }) =>
      /pass|pwd|auth/i.test(name)
        ? isSecretLiteral(value, "token") && looksLikePassword(value)
        : isSecretLiteral(value, "key"),
    examples: [
      'byte[] Key = Encoding.UTF8.GetBytes("«Zq7madeUp91xZq7m»");',
      'if (pwd.equals("«Kd@2024»")) return;',
      'build(endpoint, "LTAI«Zq7madeUp91xZq7m»", "«Xw3kP9qL2mZr8TnB»");',
      '<assemblyIdentity name="Types" publicKeyToken="89845dcd8080cc91" />',
      'if (key.equals("FEntity_Link2")) return;',
    ],
  },
  {
    name: "authorization",
    trigger: /\b(?:bearer|basic) |(?:JSESSIONID|SessionId|PHPSESSID)=/gi,
    undecided: UNFINISHED_WORD,
    pattern: pattern`(?<value>[\w.~+/-]{12,16000}={0,2})`,
    accepts: (value) => looksRandom(value) || (value.endsWith("=") && value.length % 4 === 0),
    examples: [
      "Authorization: Bearer «0a1b2c3d4e5f6a7b8c9d»",
      "Authorization: Basic «dXNlcjpwYXNzd29yZA==»",
      "Cookie: kdservice-sessionid=«0a1b2c3d-0a1b-2c3d»",
      "basic authentication",
    ],
  },
  {
    name: "service-token",
    trigger: new RegExp(String.raw`\b(?:${TOKEN_PREFIXES.join("|")})`, "g"),
    undecided: UNFINISHED_WORD,
    pattern: exact`(?<value>[\w-]{16,2000}(?:\.[\w-]{16,2000})?)`,
    accepts: (value) => looksRandom(value) || /^[A-Z\d]{16}$|^[a-z\d]{20,}$/.test(value),
    examples: [
      "export OTHER=sk-«abcdefghij0123456789»",
      'Stripe("sk_live_«Zq7madeUp91xZq7m»")',
      "risk-assessment-of-the-2024-migration",
      "npm_config_registry_address",
    ],
  },
  {
    name: "json-web-token",
    trigger: /\beyJ/g,
    pattern: exact`(?<value>[\w-]{10,500}\.[\w-]{3,16000}(?:\.[\w-]{3,2000})?)`,
    examples: ["eyJ«hbGciOiJIUzI1NiJ9.e30.abc»"],
  },
  {
    // It runs to the end of the text where the last line has not come yet.
    name: "private-key",
    trigger: /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: /g,
    pattern: exact`(?<value>(?:(?!-----(?:END|BEGIN)|Private-MAC)[^]){1,16000})`,
    parts: /(?<!\\)[A-Za-z\d/][A-Za-z\d+/]+={0,2}/g,
    accepts: (part, { before }) =>
      part.length >= 40 || looksRandom(part) || /[A-Za-z\d+/]{16}(?:\\n|\r?\n)\+?$/.test(before),
    examples: [
      `-----BEGIN RSA ${"PRIVATE"} KEY-----\n«MIIEvZq7madeUp91xAAAA»\n«abcd+/==»\n-----END RSA ${"PRIVATE"} KEY-----`,
      `"-----BEGIN ${"PRIVATE"} KEY-----\\n«MIIEvZq7madeUp91xAAAA»\\n`,
      `pem.replace("-----BEGIN ${"PRIVATE"} KEY-----", "").trim();`,
    ],
  },
];
