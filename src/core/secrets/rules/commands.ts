// Passwords in command lines, in SQL and in servers' directives.
import { looksLikePassword } from "../values.ts";
import { ARGUMENT } from "./pieces.ts";
import { ignoreCase, matchCase, type SecretRule } from "./rule.ts";

/** The name of a program that takes a password on its command line. */
const CLIENT_TRIGGER =
  /\b(?:sqlplus|sqlldr|(?:exp|imp)(?:dp)?(?= )|disql|sqlcmd|osql|bcp|mysql\w{0,8}|mongo\w{0,8}|redis-cli|sshpass|docker login|curl)\b/gi;
/** From a program's name up to any later argument of the same command. */
const LATER_ARGUMENT = String.raw`(?:\.exe)?"?(?: [^\r\n|;&]{0,300}?)? `;
const PASSWORD_OPTIONS = [
  `(?<=sqlcmd|SQLCMD|osql|bcp)${LATER_ARGUMENT}-P ?`,
  String.raw`(?<=mysql\w{0,8})${LATER_ARGUMENT}-p`, // after `-p` and a space comes the database
  String.raw`(?<=sshpass|login|mongo\w{0,8})${LATER_ARGUMENT}-p ?`,
  `(?<=redis-cli)${LATER_ARGUMENT}-a `,
  String.raw`(?<=curl)${LATER_ARGUMENT}(?:-u|--user) ["']?[^\s:]{1,100}:`,
].join("|");
const PORT_MAPPING = /^\d{2,5}:\d{2,5}$/;

/** `exp` and `imp` are common words, so they count only before `user/password@`. */
const IS_ORACLE_CLIENT = String.raw`(?<=sqlplus|sqlldr|pdp|disql|(?:exp|imp)(?= \w{1,60}/\S{1,200}@))`;
const ORACLE_LOGIN = String.raw`(?:\.exe)?(?: -\w{1,8})? (?:userid=)?["']?\w{1,60}/"?`;
/** The password ends at the last `@`, or with the argument. */
const END_OF_ORACLE_PASSWORD = String.raw`(?=@[^@\s]{0,200}(?!\S)|[\s"';]|$)`;

export const COMMAND_RULES: SecretRule[] = [
  {
    // The password in a statement that makes or changes a database user.
    name: "sql-user",
    trigger: /identified (?:with \w{1,40} )?by |password (?=')/gi,
    pattern: ignoreCase`(?<=\b(?:(?:create|alter) (?:user|role)|connect to|grant) [^;]{1,200})${ARGUMENT}`,
    examples: [
      "create user erp identified by «kingdee»;",
      "ALTER ROLE erp WITH LOGIN PASSWORD '«kingdee»';",
      "A bill is identified by its number.",
    ],
  },
  {
    // The login of an Oracle or Dameng client, which is written as user/password@service.
    name: "oracle-client",
    trigger: CLIENT_TRIGGER,
    pattern: ignoreCase`${IS_ORACLE_CLIENT}${ORACLE_LOGIN}(?<value>[^\s"';|&]{1,200}?)${END_OF_ORACLE_PASSWORD}`,
    examples: ["sqlplus -S erp/«Kd@2024»@orcl", "expdp erp/«kingdee» schemas=erp", "sqlplus / as sysdba"],
  },
  {
    // A client's short option for the password. Case matters: mysql's -P is the port.
    name: "client-option",
    trigger: CLIENT_TRIGGER,
    pattern: matchCase`(?:${PASSWORD_OPTIONS})${ARGUMENT}`,
    accepts: (value) => !PORT_MAPPING.test(value),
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
    // A keyword that a password follows. Outside settings, a plain word after it is prose, unless it is in quotes.
    name: "directive",
    trigger: /(?:\b(?:requirepass|masterauth)|-(?:store|key)pass|\bConvertTo-SecureString(?: -String)?) /g,
    pattern: ignoreCase`(?!-)${ARGUMENT}`,
    accepts: (value, { source, after }) => source.settings || /^["']/.test(after) || looksLikePassword(value),
    examples: [
      ["requirepass «kingdee»", "redis.conf"],
      "keytool -list -storepass «Kd2024»",
      'ConvertTo-SecureString "«kingdee»" -AsPlainText',
      "set requirepass first",
    ],
  },
];
