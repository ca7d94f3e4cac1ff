// Tokens and keys that are known by their own shape, and need no name beside them.
import { looksRandom } from "../values.ts";
import { UNFINISHED_WORD, URL_SCHEME_TRIGGER } from "./pieces.ts";
import { ignoreCase, matchCase, type SecretRule, type ValueContext } from "./rule.ts";

const TOKEN_PREFIXES = [
  "sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|pplx-|hf_", // model providers and Stripe
  "gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|npm_|pypi-|dckr_pat_|AKCp|sq[apu]_", // code hosts and registries
  "AKIA|ASIA|LTAI|AKID|AIza|GOCSPX-|ya29\\.|do[por]_v1_|hv[sb]\\.|dapi|AGE-SECRET-KEY-", // clouds and vaults
  "xox[abeoprs]-|xapp-|SG\\.|shp(?:at|ca|pa|ss)_|gl(?:c|sa)_|lin_api_|ntn_|PMAK-|sntry[su]_|ATATT", // services
];

const WEBHOOK_ADDRESSES = [
  String.raw`hooks\.slack\.com/services/`,
  String.raw`open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/`,
  String.raw`qyapi\.weixin\.qq\.com/cgi-bin/webhook/send\?key=`,
  String.raw`discord\.com/api/webhooks/`,
  String.raw`api\.telegram\.org/bot`,
].join("|");

const isPaddedBase64 = (value: string) => value.endsWith("=") && value.length % 4 === 0;

/** A key's lines are long or random. Its last line may be neither, and is known by the line above it. */
function isLineOfKey(part: string, { before }: ValueContext): boolean {
  const followsLineOfKey = /[A-Za-z\d+/]{16}(?:\\n|\r?\n)\+?$/.test(before);
  return part.length >= 40 || looksRandom(part) || followsLineOfKey;
}

export const TOKEN_RULES: SecretRule[] = [
  {
    // A chat robot's address, whose last part is all that it takes to post.
    name: "webhook",
    trigger: URL_SCHEME_TRIGGER,
    undecided: UNFINISHED_WORD,
    pattern: ignoreCase`(?:${WEBHOOK_ADDRESSES})(?<value>[\w/:-]{20,200})`,
    examples: ["https://open.feishu.cn/open-apis/bot/v2/hook/«0a1b2c3d-0a1b-2c3d-4e5f»"],
  },
  {
    // An HTTP request's credentials, or the id of its session.
    name: "authorization",
    trigger: /\b(?:bearer|basic) |(?:JSESSIONID|SessionId|PHPSESSID)=/gi,
    undecided: UNFINISHED_WORD,
    pattern: ignoreCase`(?<value>[\w.~+/-]{12,16000}={0,2})`,
    accepts: (value) => looksRandom(value) || isPaddedBase64(value),
    examples: [
      "Authorization: Bearer «0a1b2c3d4e5f6a7b8c9d»",
      "Authorization: Basic «dXNlcjpwYXNzd29yZA==»",
      "Cookie: kdservice-sessionid=«0a1b2c3d-0a1b-2c3d»",
      "basic authentication",
    ],
  },
  {
    // A token with a service's prefix. The prefix stays visible.
    name: "service-token",
    trigger: new RegExp(String.raw`\b(?:${TOKEN_PREFIXES.join("|")})`, "g"),
    undecided: UNFINISHED_WORD,
    pattern: matchCase`(?<value>[\w-]{16,2000}(?:\.[\w-]{16,2000})?)`,
    accepts: (value) => looksRandom(value) || /^[A-Z\d]{16}$|^[a-z\d]{20,}$/.test(value),
    examples: [
      "export OTHER=sk-«abcdefghij0123456789»",
      'Stripe("sk_live_«Zq7madeUp91xZq7m»")',
      "risk-assessment-of-the-2024-migration",
      "npm_config_registry_address",
    ],
  },
  {
    // `eyJ` is how `{"` begins in Base64.
    name: "json-web-token",
    trigger: /\beyJ/g,
    pattern: matchCase`(?<value>[\w-]{10,500}\.[\w-]{3,16000}(?:\.[\w-]{3,2000})?)`,
    examples: ["eyJ«hbGciOiJIUzI1NiJ9.e30.abc»"],
  },
  {
    // A PEM or PuTTY key. Where its last line has not come yet, it runs to the end of the text.
    name: "private-key",
    trigger: /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: /g,
    pattern: matchCase`(?<value>(?:(?!-----(?:END|BEGIN)|Private-MAC)[^]){1,16000})`,
    parts: /(?<!\\)[A-Za-z\d/][A-Za-z\d+/]+={0,2}/g,
    accepts: isLineOfKey,
    examples: [
      `-----BEGIN RSA ${"PRIVATE"} KEY-----\n«MIIEvZq7madeUp91xAAAA»\n«abcd+/==»\n-----END RSA ${"PRIVATE"} KEY-----`,
      `"-----BEGIN ${"PRIVATE"} KEY-----\\n«MIIEvZq7madeUp91xAAAA»\\n`,
      `pem.replace("-----BEGIN ${"PRIVATE"} KEY-----", "").trim();`,
    ],
  },
];
