// Passwords in connection strings and addresses.
import { looksRandom } from "../values.ts";
import { SECRET_NAME_TRIGGER, UNFINISHED_WORD, URL_SCHEME_TRIGGER } from "./pieces.ts";
import { ignoreCase, type SecretRule } from "./rule.ts";

/** The name is `password` or `pwd`, and starts a string or follows a separator, or Redis's `:6379,`. */
const IS_CONNECTION_KEY = String.raw`(?<=(?:[;"'?&] ?|:\d{2,5},)(?:password|pwd))`;
/** The sign in a query, as in `&password=x`. It looks ahead, and keeps the value as the group `query`. */
const QUERY_SIGN = String.raw`(?<=[?&,]\w{1,8})=(?=(?<query>[^\s"'&;,<]{1,200}))`;
/** Another `key=value;` pair stands before this one, or after it. */
const HAS_OTHER_PAIR = String.raw`(?<=;[^;]{1,12}|(?=[^\r\n"]{1,200};[\w ]{1,30}=))`;
/** In `string user = a; pwd = b;`, the semicolons end statements. */
const NOT_A_STATEMENT = String.raw`(?<!\b(?:var|let|string|self|this)\b[^\r\n"']{0,300})`;
const FOLLOWS_CONNECTION_WORD = String.raw`(?<=(?:server|source|host|uid|user|id|database|catalog|dsn|driver|port|jdbc|")[^\r\n]{0,300})`;
/** The sign in a list of pairs, as in `Server=db;Password=x`. */
const PAIR_SIGN = ` ?= ?${HAS_OTHER_PAIR}${NOT_A_STATEMENT}${FOLLOWS_CONNECTION_WORD}'?`;
const XML_ENTITY = "&(?:amp|lt|gt|quot|apos);";
const CONNECTION_VALUES = [
  String.raw`\k<query>(?<![=' ])`, // &password=x
  String.raw`(?<=')[^'"\r\n]{1,200}(?=')`, // Password='a;b'
  String.raw`&quot;[^"\r\n]{1,200}?&quot;`, // the same in XML
  String.raw`(?!\{)(?:${XML_ENTITY}|[^;"'\r\n]){1,200}(?=[;"'])`, // Password=a b;
  String.raw`[^;"'\s]{1,200}(?!\S)`, // the last pair, with no semicolon
].join("|");
/** Code supplies the value: `" + password`, `{0}`, a parameter such as `@pwd `, or a call. */
const SUPPLIED_BY_CODE = /^\s*[+{]|^[?@:]\w*[\s,]|^\w+\.\w+\(/;

/** In C#'s `$"…"` and Python's `f"…"`, braces hold an expression. */
const NOT_INTERPOLATED = String.raw`(?<!(?:\$@?|\bf)["'][^\r\n]{0,300})`;
/** `{{name}}`, `{0}`, `{env:NAME}` and `{file:path}` are placeholders. */
const NO_PLACEHOLDER = String.raw`(?!\{|\d\d?\}|env:|file:)`;

/** The user in `postgres://app:`. */
const URL_USER = String.raw`(?<=/)[\w%.+$\\{}-]{0,100}:`;
/** The driver and the user in `jdbc:oracle:thin:scott/`. */
const ORACLE_USER = String.raw`(?<=:)\w{1,8}:[\w$#]{1,100}/`;

export const CONNECTION_RULES: SecretRule[] = [
  {
    // The password in an ADO.NET, ODBC, JDBC or Redis connection string.
    name: "connection-string",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`${IS_CONNECTION_KEY}(?:${QUERY_SIGN}|${PAIR_SIGN})(?<value>${CONNECTION_VALUES})`,
    accepts: (value) => !SUPPLIED_BY_CODE.test(value),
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
    // ODBC quotes a value with braces. A word such as `{password}` is a template's variable.
    name: "odbc-braces",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?<=; ?(?:password|pwd))=\{${NOT_INTERPOLATED}${NO_PLACEHOLDER}(?<value>(?:\}\}|[^}\r\n]){1,200})(?=\})`,
    accepts: (value) => !/^[a-z_.]*(?:pass|pwd)[a-z_]*$/i.test(value),
    examples: [
      "Driver={SQL Server};Server=db;Uid=sa;Pwd={«a;b}}c»};",
      "Driver={SQL Server};Uid={user};Pwd={password};",
      '$"Server={host};Pwd={Settings.Value};"',
    ],
  },
  {
    // The password between the user and the last `@` of an address.
    name: "address",
    trigger: URL_SCHEME_TRIGGER,
    undecided: UNFINISHED_WORD,
    pattern: ignoreCase`(?:${URL_USER}|${ORACLE_USER})(?<value>[!#-&(-.0-~]{1,200})(?=@[\w[$/{(])`,
    accepts: (value) => !/^(?:pass(?:word|wd)?|pwd)$/i.test(value),
    examples: [
      "postgres://app:«p@ss1»@db:5432/erp",
      "jdbc:oracle:thin:scott/«tiger»@db:1521:orcl",
      "http://localhost:8080/@scope/name",
      "mysql://user:password@host/db",
    ],
  },
  {
    // The address of Go's MySQL driver has no scheme.
    name: "go-data-source",
    trigger: /["'\x60=]\w{1,40}:(?=[!-~])/g,
    undecided: UNFINISHED_WORD,
    pattern: ignoreCase`(?<value>[^\s"']{1,100}?)(?=@(?:tcp|unix)\()`,
    examples: ['sql.Open("mysql", "erp:«kingdee»@tcp(db:3306)/erp")', '"%s:%s@tcp(%s)/erp"'],
  },
  {
    // An address whose user is a random string, with no password after it.
    name: "token-as-user",
    trigger: URL_SCHEME_TRIGGER,
    undecided: UNFINISHED_WORD,
    pattern: ignoreCase`(?<value>\w{20,200})(?=@)`,
    accepts: looksRandom,
    examples: ["https://«0a1b2c3d4e5f6a7b8c9d»@errors.example.com/2", "ssh://continuous_integration@example.com"],
  },
  {
    // The last field of a line in PostgreSQL's password file.
    name: "pgpass",
    trigger: /:(?:\d{4,5}|\*):[\w*-]{1,60}:[\w*.-]{1,60}:/g,
    pattern: ignoreCase`(?<value>[^\r\n]{1,200})`,
    onlyIn: ({ text }) => text.includes("pgpass"),
    examples: [["db:5432:erp:app:«kingdee»", ".pgpass"]],
  },
];
