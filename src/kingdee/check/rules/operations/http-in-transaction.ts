import { say } from "../../../../core/language.ts";
import { asCall, getValueName, isOwnCall, type MethodCall } from "../../model/calls.ts";
import { findCallsDuring, findMethods } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { getWrittenType } from "../../model/types.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

/** The methods that send a request if they are called on an HTTP client. */
const SENDS =
  /^(?:(?:do|send|http)_?(?:post|get|put|request)|post|get$|put$|send|execute|exchange$|newCall$|open(?:Connection|Stream)$|urlopen$|GetResponse|Get\w*Async$|getFor|Upload|Download|Save$|Submit$|Audit$|Push$)/i;
/** These are HTTP whatever they are called on. */
const ALWAYS = /^(?:newCall|openConnection|urlopen|GetResponse|(?:do|http)_?(?:post|get)(?:By\w+|Json)?)$/i;
/** The type or the name of an HTTP client, such as `HttpClientUtils`, `RestTemplate` or Python's `requests`. */
const CLIENTS =
  /http_?(?:\w*clients?|\w*utils?|\w*helper|(?:web)?request|service|kit|tools?|sender)$|WebClient|RestTemplate|RestClient|ApiClient|^(?:requests|http|url)$/i;

export const httpInTransaction: CheckRule = {
  name: "http-in-transaction",
  severity: "warning",
  reason: say(
    "等待外部系统时事务一直持有锁；事务之后若回滚，对方已收到的数据却无法撤回。",
    "The transaction holds its locks while the other system answers, and if it then rolls back, what was sent cannot be taken back.",
  ),
  fix: say(
    "移到 afterExecuteOperationTransaction，或写入队列后异步发送。",
    "Move it to afterExecuteOperationTransaction, or write to a queue and send from there.",
  ),
  message: (what) =>
    say(`事务中通过 ${what} 发送 HTTP 请求。`, `${what} sends an HTTP request inside the transaction.`),
  examples: {
    java: {
      failing: `
public void endOperationTransaction(EndOperationTransactionArgs e) {
    HttpClientUtils.postjson(url, headers, body);
}`,
      clean: `
public void afterExecuteOperationTransaction(AfterOperationArgs e) {
    HttpClientUtils.postjson(url, headers, body);
}`,
    },
    csharp: {
      failing: `
public override void EndOperationTransaction(EndOperationTransactionArgs e) {
    new WebClient().UploadString(url, body);
}`,
      clean: `
public override void AfterExecuteOperationTransaction(AfterExecuteOperationTransaction e) {
    new WebClient().UploadString(url, body);
}`,
    },
    python: {
      failing: `
def EndOperationTransaction(e):
    WebRequest.Create(url).GetResponse()`,
      clean: `
def AfterExecuteOperationTransaction(e):
    WebRequest.Create(url).GetResponse()`,
    },
  },
  check: (file) =>
    findCallsDuring(file, /^(?:begin|end)OperationTransaction$/i, SENDS)
      .filter(isHttp)
      .map(toCallHit),
};

function isHttp(call: MethodCall): boolean {
  if (ALWAYS.test(call.name)) return !isOwnCall(call) || findMethods(call.node.file, call.name).length === 0;
  return isClient(call.receiver);
}

/** Also at the end of a chain that starts from one: `HttpClients.createDefault().execute(…)`. */
function isClient(value: Node | undefined): boolean {
  if (!value) return false;
  const call = asCall(value);
  // What was sent is reported once, and its response is no client.
  if (call && SENDS.test(call.name)) return false;
  return CLIENTS.test(getWrittenType(value) ?? getValueName(value)) || isClient(call?.receiver);
}
