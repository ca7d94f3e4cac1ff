import { asCall, getValueName } from "./calls.ts";
import type { Node } from "./tree.ts";
import { traceOrigins } from "./values.ts";

/** A method that cuts a list into batches. A name that only contains "batch" is, in an ERP, as often a lot number. */
const SPLITS = /partition|chunk|^batch$|batches|split(?:List|By|Into)/i;
/** Code that takes one page of a list, such as `ids.subList(…)` or a `pageSize`. */
const PAGES = /\.subList\(|\.Take\(|\.GetRange\(|copyOfRange\(|(?:page|batch|chunk)_?(?:size|count)|totalPage/i;
/** The type of a loop variable that holds a batch of ids. */
const LIST_OF_IDS = /^(?:List<(?:Long|Object|long|object)>|(?:Long|long)\[\])$/;
/** A test that a buffer is full, such as `rows.size() >= 1000` or `i % batchSize == 0`. */
const IS_FULL =
  /(?:size\(\)|\.Count|len\(\w+\))\s*(?:>=?|==|%)\s*(?:\d{2,}|\w*(?:size|batch|max|limit))|%\s*\w{2,}\s*==\s*0/i;

/** Whether a loop around the node takes many records in each turn, so that one call a turn is the right design. */
export function isBatched(node: Node, loop: Node): boolean {
  const { source = loop.as("call")?.receiver, step, type } = loop.as("loop") ?? {};
  if (source && (LIST_OF_IDS.test(type?.text ?? "") || givesBatches(source))) return true;
  if (!source && takesPages(loop, step)) return true;

  // The node may also be the flush of a buffer that is full.
  return node.ancestors.some(
    (around) => around.depth > loop.depth && IS_FULL.test(around.as("branch")?.condition.text ?? ""),
  );
}

function givesBatches(source: Node): boolean {
  return [source, ...traceOrigins(source)].some((origin) => {
    const call = asCall(origin);
    if (!call) return /(?:batches|chunks|partitions)$/i.test(getValueName(origin));
    // Python's `range(0, count, 100)` steps over whole pages.
    if (/^x?range$/.test(call.name)) return !/^-?1$/.test(call.args[2]?.text ?? "1");
    return (
      SPLITS.test(call.name) || (call.name === "stream" && call.receiver !== undefined && givesBatches(call.receiver))
    );
  });
}

/** A step such as `i += size` takes a page, and `i += 1` or `i += 2` does not. */
const takesPages = (loop: Node, step: Node | undefined) =>
  /\+=\s*(?![12]\b)\w/.test(step?.text ?? "") || PAGES.test(loop.text);
