// Secrets in XML, and in lists of names and values as .NET and Kubernetes write them.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the examples hold other languages' variables
import { SECRET_NAME_TRIGGER } from "./pieces.ts";
import { ignoreCase, isSecretValue, type SecretRule, type ValueContext } from "./rule.ts";

/** The name is an element's own, as in `<password`. */
const IS_TAG_NAME = String.raw`(?<=<[\w:.-]{1,80})`;
/** The name is a property's, as in `<property name="password"`. */
const IS_PROPERTY_NAME = String.raw`(?<=<(?:property|entry|prop|string) (?:key|name)=["'][\w.:-]{1,80})["']`;
/** The element's text, which may be in a `<value>` or in CDATA. */
const ELEMENT_TEXT = String.raw`(?:<value>)?(?:<!\[CDATA\[)?(?<value>(?<=\[)[^\r\n]{1,2000}?(?=\]\]>)|[^<\r\n]{1,16000}(?=</))`;

/** The name follows `key="`, `name: ` or `<name>`. */
const AFTER_NAME_ATTRIBUTE = String.raw`(?<=(?:key|name)["']?[=:>] ?["']?[\w.:-]{1,80})`;
/** `value="`, `value: `, `<value>` or `<param-value>`. */
const VALUE_ATTRIBUTE = String.raw`(?:\bvalue"?[=:] ?["']?|<(?:param-)?value(?: [^<>\r\n]{0,80})?>)`;
/** One character between a name and its value. It must not start another entry, whose value would be taken. */
const NO_OTHER_NAME = String.raw`(?:(?!\b(?:key|name)"?[=:]|/>|<(?!/))[^\r\n])`;
/** A diff has the old value between the name and the new one. */
const OLD_VALUE = String.raw`\r?\n-[ \t]{0,80}<?value[^\r\n]{0,300}`;
const GAP_ON_SAME_LINE = `${NO_OTHER_NAME}{0,100}?`;
const GAP_TO_NEXT_LINE = String.raw`[^\r\n>]{0,100}(?:(?<!/)>|</[\w-]{1,20}>)?(?:${OLD_VALUE})??\r?\n${NO_OTHER_NAME}{0,200}?`;
/** A value in either kind of quotes, in an element, or bare after a colon. */
const ENTRY_VALUE = String.raw`(?<value>(?<=")[^"\r\n]{1,16000}|(?<=')[^'\r\n]{1,16000}|(?<=>)[^<\r\n]{1,16000}|(?<=: )[^\s"']{1,16000})`;

const IS_FIRST_TAG_ON_LINE = String.raw`(?<=(?:^|\n)[^<\n]{0,300}<value)`;
const NO_NAME_ON_LINE_ABOVE = String.raw`(?<!(?:key|name)=[^\n]{0,300}(?:${OLD_VALUE})?\n[^\n]{0,300})`;

/** Markup holds settings as often as labels, so a space does not rule a value out. Chinese or the word "password" does. */
const isSecretInMarkup = (value: string, context: ValueContext) => isSecretValue(value.replaceAll(" ", "_"), context);

export const MARKUP_RULES: SecretRule[] = [
  {
    // The text of an element that has a secret's name.
    name: "xml-element",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`(?:${IS_TAG_NAME}|${IS_PROPERTY_NAME})>${ELEMENT_TEXT}`,
    accepts: isSecretInMarkup,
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
    // An entry with a name and a value, on one line or on two.
    name: "value-after-its-name",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`${AFTER_NAME_ATTRIBUTE}(?:${GAP_ON_SAME_LINE}|${GAP_TO_NEXT_LINE})${VALUE_ATTRIBUTE}${ENTRY_VALUE}`,
    accepts: isSecretInMarkup,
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
    // In a diff of such an entry, the rule above finds the old value, and this one finds the new.
    name: "new-value-in-a-diff",
    trigger: SECRET_NAME_TRIGGER,
    pattern: ignoreCase`${AFTER_NAME_ATTRIBUTE}[^\r\n]{0,100}${OLD_VALUE}\r?\n\+[ \t]{0,80}${VALUE_ATTRIBUTE}(?<value>[^"'<\r\n]{1,2000})`,
    accepts: isSecretInMarkup,
    examples: [' <setting name="Pwd">\n-  <value>«first»</value>\n+  <value>«second»</value>'],
  },
  {
    // A .NET setting whose attributes are in the other order.
    name: "value-before-its-name",
    trigger: /<add[ \t]{1,40}value="/gi,
    pattern: ignoreCase`(?<value>[^"\r\n]{1,2000})(?="[ \t]{1,40}key="[^"\r\n]{0,80}(?:password|pwd|secret|token|apikey)")`,
    examples: ['<add value="«kingdee»" key="DbPassword"/>', '<add value="erp" key="DbName"/>'],
  },
  {
    // A search shows the value of a .NET setting without the line that names it, and then it may be anything.
    name: "value-without-its-name",
    trigger: /<value\b/gi,
    pattern: ignoreCase`${IS_FIRST_TAG_ON_LINE}${NO_NAME_ON_LINE_ABOVE}[^<>\r\n]{0,80}>(?<value>[^<\r\n]{1,2000})`,
    onlyIn: ({ text }) => /\.(?:config|settings)(?![\w.])/i.test(text),
    examples: [
      ["  <value>«kingdee»</value>", "App.config"],
      ['<setting name="Server">\n  <value>erp</value>', "App.config"],
    ],
  },
];
