// The functions that a rehearsal knows, as SQLite spells them. No other is let through: libsql has some that touch files.
import { StatementError } from "./types.ts";
import { classifyType, NOT_A_DATE, quoteText, raiseError } from "./values.ts";

/** `args` are already translated. `now` is a literal. Undefined is a form of the call that has no translation. */
type Translation = (args: string[], now: string) => string | undefined;

/** The same call under SQLite's name for it. */
function renameTo(name: string): Translation {
  return (args) => `${name}(${args.join(", ")})`;
}

function extractDatePart(format: string): Translation {
  return ([date]) => `CAST(strftime('${format}', ${date}) AS INTEGER)`;
}

function addUnits(unit: string): Translation {
  return ([date, count]) => addToDate(unit, count, date);
}

/** A call with a format, such as `TO_CHAR(fdate, 'YYYY')`, has no translation. */
function castTo(type: string): Translation {
  return ([value, format]) => (format ? undefined : `CAST(${value} AS ${type})`);
}

/** SQLite has these under the same name. */
const SAME = `ABS ACOS ASIN ATAN ATN2 AVG CEILING CHAR CHARINDEX COALESCE CONCAT COS COUNT DENSE_RANK EXP FLOOR IIF INSTR LOG10
  LOWER LTRIM MAX MIN NULLIF PI POWER RANK REPLACE ROW_NUMBER RTRIM SIGN SIN SQRT SUM TAN TRIM UPPER`;

/** A key may list several names that are translated alike. */
const TRANSLATIONS: Record<string, Translation> = {
  ...Object.fromEntries(SAME.split(/\s+/).map((name) => [name, renameTo(name)])),
  "ISNULL NVL IFNULL": renameTo("ifnull"),
  "SUBSTRING SUBSTR": renameTo("substr"),
  LENGTH: renameTo("length"),
  LEN: ([text]) => `length(rtrim(${text}))`,
  LCASE: renameTo("lower"),
  UCASE: renameTo("upper"),
  ASCII: renameTo("unicode"),
  CEIL: renameTo("ceiling"),
  LEFT: ([text, count]) => `substr(${text}, 1, ${count})`,
  RIGHT: ([text, count]) => `substr(${text}, -(${count}), ${count})`,
  MOD: ([a, b]) => `((${a}) % (${b}))`,
  // 1.005 * 100 is 100.49999999999999 in binary, so the noise goes first.
  ROUND: ([value, digits = "0", truncates]) =>
    truncates ? undefined : `(round(round((${value}) * power(10, ${digits}), 6)) / power(10, ${digits}))`,
  NEWID: () => "uuid()",
  "NOW GETDATE": (_, now) => now,
  CURDATE: (_, now) => `datetime(${now}, 'start of day')`,
  YEAR: extractDatePart("%Y"),
  MONTH: extractDatePart("%m"),
  "DAY DAYOFMONTH": extractDatePart("%d"),
  HOUR: extractDatePart("%H"),
  MINUTE: extractDatePart("%M"),
  SECOND: extractDatePart("%S"),
  ADD_YEARS: addUnits("year"),
  ADD_MONTHS: addUnits("month"),
  ADD_DAYS: addUnits("day"),
  ADD_HOURS: addUnits("hour"),
  ADD_MINUTES: addUnits("minute"),
  ADD_SECONDS: addUnits("second"),
  DATEADD: ([unit = "", count, date]) => addToDate(readUnit(unit), count, date),
  DATEDIFF: ([unit = "", from, to]) =>
    readUnit(unit) === "day" ? `CAST(julianday(date(${to})) - julianday(date(${from})) AS INTEGER)` : undefined,
  TO_DATE: ([text = ""]) => parseDate(text),
  TO_CHAR: castTo("TEXT"),
  "TO_INT TO_INTEGER": castTo("INTEGER"),
  "TO_NUMBER TO_DECIMAL": ([value, , scale]) => (scale ? `round(${value}, ${scale})` : `CAST(${value} AS NUMERIC)`),
  CONVERT: ([type = "", value = "", style]) => (style ? formatDate(value, type, style) : convert(value, type)),
  CAST([expression = ""]) {
    const at = expression.toUpperCase().lastIndexOf(" AS ");
    return convert(expression.slice(0, at), expression.slice(at + " AS ".length));
  },
  OBJECT_ID([name = ""]) {
    const table = /^'(?:.*\.)?\[?([^'\]]+)\]?'$/.exec(name)?.[1];
    return table && `(SELECT 1 FROM ksql_usertables WHERE ksql_tabname = ${quoteText(table)})`;
  },
};

const BY_NAME = new Map(
  Object.entries(TRANSLATIONS).flatMap(([names, translate]) => names.split(" ").map((name) => [name, translate])),
);

/** Those whose value is text, so that a `+` beside one joins. */
export const TEXT_FUNCTIONS =
  /^(?:CONCAT|LEFT|RIGHT|LOWER|UPPER|[LU]CASE|[LR]?TRIM|REPLACE|SUBSTR(?:ING)?|TO_CHAR|CHAR)$/;

export const DATE_FUNCTIONS = /^(?:GETDATE|NOW|CURDATE|DATEADD|TO_DATE|ADD_\w+)$/;

export function translateCall(name: string, args: string[], now: string): string {
  const translated = BY_NAME.get(name.toUpperCase())?.(args, now);
  if (!translated) throw new StatementError("not_translated", `${name}(…)`);
  return translated;
}

const UNITS = {
  year: "YEAR YY YYYY",
  month: "MONTH MM M",
  day: "DAY DD D",
  hour: "HOUR HH",
  minute: "MINUTE MI N",
  second: "SECOND SS S",
};

const readUnit = (word: string) =>
  Object.entries(UNITS).find(([, names]) => names.split(" ").includes(word.toUpperCase()))?.[0];

function addToDate(unit: string | undefined, count: string | undefined, date: string | undefined): string | undefined {
  if (!unit || !count || !date) return undefined;
  const step = `(${count}) || ' ${unit}'`;
  if (unit !== "month" && unit !== "year") return `datetime(${date}, ${step})`;
  // SQLite runs from 31 January into March, where the real databases stop at the month's last day.
  const lastDay = `date(${date}, 'start of month', ${step}, '1 month', '-1 day')`;
  return `(min(date(${date}, ${step}), ${lastDay}) || ' ' || time(${date}))`;
}

/** SQLite would give NULL for a date that it cannot read, and take a number for a Julian day. */
const parseDate = (value: string) =>
  `CASE WHEN (${value}) IS NULL THEN NULL WHEN (${value}) LIKE '____-__-__%' THEN datetime(${value}) ELSE ${raiseError(NOT_A_DATE)} END`;

/** SQL Server's styles for a date as text. */
const DATE_STYLES = new Map([
  ["23", "%Y-%m-%d"],
  ["112", "%Y%m%d"],
  ["120", "%Y-%m-%d %H:%M:%S"],
]);

function formatDate(value: string, type: string, style: string): string | undefined {
  const format = DATE_STYLES.get(style);
  if (!format || classifyType(type) !== "text") return undefined;
  return convert(`strftime('${format}', ${parseDate(value)})`, type);
}

function convert(value: string, type: string): string {
  const [size, scale] = type.match(/\d+/g) ?? [];
  switch (classifyType(type)) {
    case "integer":
      return `CAST(${value} AS INTEGER)`;
    case "decimal":
      return scale ? `round(${value}, ${scale})` : `CAST(${value} AS NUMERIC)`;
    case "date":
      return /^date$/i.test(type) ? `datetime(${parseDate(value)}, 'start of day')` : parseDate(value);
    case "text":
      return size ? `substr(${value}, 1, ${size})` : `CAST(${value} AS TEXT)`;
  }
}
