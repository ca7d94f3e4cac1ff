import { say } from "../../../../core/language.ts";
import { asCall, findCalls, findCreations, getValueName } from "../../model/calls.ts";
import { findNodes } from "../../model/search.ts";
import { BUILDER, findAppends, listOperands } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { getWrittenType } from "../../model/types.ts";
import { findAssignedVariable, findReads, findWrites, traceOrigins } from "../../model/values.ts";
import { cachedPerVariable, resolveVariable, type Variable } from "../../model/variables.ts";
import type { CheckRule } from "../../rule.ts";

const SHOWS = /^(?:show\w*(?:Message|Notification|Confirm)|add\w*Message|set(?:Cancel)?Message)$/;
const MESSAGE_NAME = /(?:[mM]sg|[mM]essage)$/;
const CHINESE = /[\u4e00-\u9fff]/;

export const messageConcatenation: CheckRule = {
  name: "message-concatenation",
  severity: "note",
  reason: say(
    "用片段拼出的提示无法翻译，因为各种语言的语序不同。",
    "A message joined from fragments cannot be translated, since languages order their words differently.",
  ),
  fix: say(
    "写成带占位符的整句：String.format(ResManager.loadKDString(…), 值)。",
    "Write one sentence with placeholders: String.format(ResManager.loadKDString(…), value).",
  ),
  message: () => say("提示信息由中文片段拼接而成。", "The message is joined from Chinese fragments."),
  examples: {
    java: {
      failing: 'getView().showErrorNotification("第" + row + "行的数量不能为空");',
      clean: `
String text = ResManager.loadKDString("第%s行的数量不能为空", "Order_1", "demo-scm");
getView().showErrorNotification(String.format(text, row));`,
    },
  },
  check(file) {
    const shown = findCalls(file, SHOWS).flatMap(({ args }) => args);
    const thrown = findCreations(file, /^(?:KD\w*Exception|ErrorCode)$/).flatMap(
      (created) => created.as("new")?.args ?? [],
    );
    const holders = [...findNodes(file, "variable", MESSAGE_NAME), ...findNodes(file, "assign", MESSAGE_NAME)];
    const named = holders.flatMap((holder) => (holder.as("variable") ?? holder.as("assign"))?.value ?? []);
    const sequences = listPartSequences([...shown, ...thrown]);
    const messages = [...sequences.flat(), ...named.filter((value) => isJoined(value) && !isOnlyLogged(value))];
    return [...messages.filter(isJoined), ...sequences.flatMap(findFirstFragments)].map((at) => ({ at }));
  },
};

/** Whether a part is Chinese text, translated or not. */
const isFragment = (part: Node) =>
  (part.kind === "string" || getValueName(part) === "loadKDString") && CHINESE.test(part.text);

function isJoined(message: Node): boolean {
  if (message.kind !== "binary" || !CHINESE.test(message.text)) return false;
  const operands = listOperands(message);
  return operands.some(isFragment) && operands.some(({ kind }) => kind !== "string");
}

/** For each text that the messages may be, the parts that were added to it one after another. */
function listPartSequences(messages: Node[]): Node[][] {
  const variables = new Set(messages.flatMap((message) => resolveVariable(message) ?? []));
  const origins = new Set(messages.flatMap(traceOrigins));
  return [...[...variables].flatMap(listGrownTexts), ...new Set([...origins].map(listParts))];
}

/** The texts that `+=` makes of a variable. */
function listGrownTexts(variable: Variable): Node[][] {
  const texts: Node[][] = [];
  for (const { operator, value } of findWrites(variable)) {
    if (operator === "=") texts.push([]);
    texts.at(-1)?.push(value);
  }
  return texts.filter(({ length }) => length > 1);
}

/** What a chain of `append` or `concat` puts together, or what was added to a builder. */
function listParts(text: Node): Node[] {
  const call = asCall(text);
  if (call?.receiver && /^(?:append|concat)$/.test(call.name)) return [...listParts(call.receiver), ...call.args];
  if (call?.receiver && /^(?:toString|substring|trim|deleteCharAt)$/.test(call.name)) return listParts(call.receiver);
  const builder = resolveVariable(text);
  if (!(builder || text.kind === "new") || !BUILDER.test(getWrittenType(text) ?? "")) return [text];
  return builder ? listBuilderParts(builder) : (text.as("new")?.args ?? []);
}

const listBuilderParts = cachedPerVariable((builder) => [
  ...findWrites(builder).flatMap(({ value }) => value.as("new")?.args ?? []),
  ...findAppends(builder).flatMap(({ args }) => args),
]);

/** In each block, the first fragment that runs on into a value or follows one. A list of whole sentences has none. */
function findFirstFragments(parts: Node[]): Node[] {
  if (parts.length < 2) return [];
  const fragments = parts.filter((part, index) => {
    const isValue = (other: Node | undefined) =>
      other !== undefined && other.closest("block") === part.closest("block") && !isText(other);
    if (!isFragment(part)) return false;
    return isValue(parts[index - 1]) || (isValue(parts[index + 1]) && !ENDS_SENTENCE.test(part.text));
  });
  return [...new Map(fragments.toReversed().map((part) => [part.closest("block"), part])).values()];
}

const ENDS_SENTENCE = /(?:[。！？；!?;]|\\n)"/;

/** A literal, a line end, a builder's capacity, or a message of its own. */
const isText = (part: Node) =>
  ["string", "number", "binary"].includes(part.kind) ||
  /^(?:format|loadKDString|lineSeparator|[A-Z_]+)$/.test(getValueName(part));

function isOnlyLogged(value: Node): boolean {
  const holder = findAssignedVariable(value);
  const reads = holder ? findReads(holder) : [];
  return (
    reads.length > 0 &&
    reads.every((use) => /^(?:info|debug|warn|error|println)$/.test(getValueName(use.closest("call"))))
  );
}
