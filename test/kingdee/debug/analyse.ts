import { debugLog } from "../../../src/kingdee/debug/debug.ts";
import { getFamily } from "../../../src/kingdee/product.ts";
import { scratch } from "../../support/folder.ts";

/** Runs kd_debug on a log, given as text or as a file's bytes, in a project with these files. */
export async function analyse(log, { files = {}, product = undefined, call = {} } = {}) {
  const project = await scratch({ ...files, "error.log": log }).open();
  const context = { project, target: async () => ({ family: product && getFamily(product) }) };
  const caller = { origin: "user", signal: new AbortController().signal, progress() {}, ...call };
  const { data, text, failed } = await debugLog({ path: "error.log" }, context, caller);
  return { ...data, text, failed };
}
