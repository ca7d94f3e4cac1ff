import { asCall, getValueName } from "./calls.ts";
import type { Node } from "./tree.ts";
import { traceOrigins } from "./values.ts";

// A bare "batch" proves nothing: in an ERP it is as often a lot number.
const SPLITS = /partition|chunk|^batch$|batches|split(?:List|By|Into)/i;
const PAGES = /\.subList\(|\.Take\(|\.GetRange\(|copyOfRange\(|(?:page|batch|chunk)_?(?:size|count)|totalPage/i;
const LIST_OF_IDS = /^(?:List<(?:Long|Object|long|object)>|(?:Long|long)\[\])$/;
const IS_FULL =
  /(?:size\(\)|\.Count|len\(\w+\))\s*(?:>=?|==|%)\s*(?:\d{2,}|\w*(?:size|batch|max|limit))|%\s*\w{2,}\s*==\s*0/i;

/** Whether a loop around the node takes many records in each turn, so that one call a turn is the right design. */
export function isBatched(node: Node, loop: Node): boolean {
  const { source = loop.as("call")?.receiver, step, type } = loop.as("loop") ?? {};
  if (source ? LIST_OF_IDS.test(type?.text ?? "") || givesBatches(source) : takesPages(loop, step)) return true;
  // A buffer that is flushed once it is full.
  return node.ancestors.some(
    (around) => around.depth > loop.depth && IS_FULL.test(around.as("branch")?.condition.text ?? ""),
  );
}

function givesBatches(source: Node): boolean {
  return [source, ...traceOrigins(source)].some((origin) => {
    const call = asCall(origin);
    if (!call) return /(?:batches|chunks|partitions)$/i.test(getValueName(origin));
    if (/^x?range$/.test(call.name)) return !/^-?1$/.test(call.args[2]?.text ?? "1");
    return (
      SPLITS.test(call.name) || (call.name === "stream" && call.receiver !== undefined && givesBatches(call.receiver))
    );
  });
}

const takesPages = (loop: Node, step: Node | undefined) =>
  /\+=\s*(?![12]\b)\w/.test(step?.text ?? "") || PAGES.test(loop.text);
