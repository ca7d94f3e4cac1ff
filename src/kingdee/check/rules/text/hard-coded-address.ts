import { say } from "../../../../core/language.ts";
import { findReceivingCall, getValueName } from "../../model/calls.ts";
import { findStrings } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, findReads } from "../../model/values.ts";
import { isLauncher } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

/**
 * The `://` of an address such as `https://erp.example.com/api` or `jdbc:mysql://db:3306`. An XML namespace is spelt
 * the same way, but nothing is sent to it, so one after `xmlns` or on a site such as w3.org does not match.
 */
const ADDRESS =
  /:\/\/(?<=(?<!(?:namespace|xmlns:?\w*|action|\bns)\w*\W{1,6})\b(?:https?|s?ftp|wss?|tcp|rediss?|amqps?|mongodb|ldaps?|jdbc:[\w:]+):\/\/)(?!(?:[\w.]*\.)?(?:w3|xmlsoap|tempuri|apache|openxmlformats|schemas\.\w+)\.(?:org|com)\b)[\w-]+[.:/;]\w/gi;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;
/**
 * An IP address with no scheme. Four numbers are as often a version, so they need a port (`"10.0.0.5:8080"`), a telling
 * name (`host = "10.0.0.5"`) or to start with 192.168. Loopback and the two ends of a range do not match.
 */
const BARE_IP = new RegExp(
  String.raw`\.${OCTET}\.${OCTET}\.${OCTET}(?![\w.])(?<=["'@=,]${OCTET}(?:\.\d+){3})(?<!\D127(?:\.\d+){3}|\.0|\.255)` +
    String.raw`(?:(?=:\d\d|:["']|["'],\s*(?:\d\d|\w*[pP]ort))|(?<=192\.168[.\d]+|(?:[iI]p|IP|[hH]ost|HOST|[sS]erver|[aA]ddr|Source)\w*\W{1,5}[.\d]+))`,
  "g",
);

/** A vendor's API, such as a messenger's, has the same address in every environment. */
const PUBLIC_SERVICE = /https:\/\/\w*api\.[a-z.]+\//;

export const hardCodedAddress: CheckRule = {
  name: "hard-coded-address",
  severity: "warning",
  reason: say(
    "服务地址写在代码里，测试环境就会调用正式系统，换地址时还要重新发布。",
    "With a server's address in the code, a test environment calls the production system, and a new address needs a new release.",
  ),
  fix: say("从系统参数或配置中读取。", "Read it from a system parameter or the configuration."),
  message: () => say("服务地址被写死在代码中。", "A server's address is written into the code."),
  examples: {
    java: {
      failing: 'HttpClientUtils.postjson("http://10.0.0.8/wms/receipt", headers, body);',
      clean: 'getView().openUrl("https://example.com/help/orders");',
    },
    csharp: {
      failing: 'var client = new K3CloudApiClient("http://10.0.0.8/K3Cloud/");',
      clean: 'var client = new K3CloudApiClient(ConfigurationManager.AppSettings["ErpUrl"]);',
    },
    python: {
      failing: 'request = WebRequest.Create("http://10.0.0.8/wms/receipt")',
      clean: 'this.View.ShowMessage("详见 https://example.com/help/orders")',
    },
    kingscript: {
      failing: 'const wms = "http://10.0.0.8/wms/receipt";',
      clean: 'this.getView().openUrl("https://example.com/help/orders");',
    },
  },
  check(file) {
    if (isLauncher(file)) return [];
    return [...findStrings(file, ADDRESS), ...findStrings(file, BARE_IP)]
      .filter((literal) => !isAttribute(literal) && !isLink(literal))
      .map((at) => ({ at, isMinor: PUBLIC_SERVICE.test(at.text) }));
  },
};

/** C#'s generated settings and service proxies carry their defaults so, and the configuration overrides them. */
const isAttribute = (literal: Node) => literal.ancestors.some(({ grammarKind }) => grammarKind === "attribute");

/** A page for a person to open: in a sentence, in HTML, named as a link, or only handed to the screen. */
function isLink(literal: Node): boolean {
  if (/(?:href|src)\s*=|\.html?\b|[\u4e00-\u9fff].*:\/\//.test(literal.text)) return true;
  const holder = findAssignedVariable(literal);
  if (/link|href|help|doc|icon|image|img|logo/i.test(holder?.name.text ?? "")) return true;
  const uses = holder ? findReads(holder) : [literal];
  return (
    uses.length > 0 &&
    uses.every((use) => /^(?:openUrl|show\w+|set(?:Url|Src|Href|Text))$/i.test(getValueName(findReceivingCall(use))))
  );
}
