// The arguments of `kd_plan` and `kd_doc`. This file is loaded on every start.
import { arr, bool, obj, oneOf, opt, type Static, str, union } from "../../core/schema.ts";

const FILE = obj({ path: str(), why: str(), delete: opt(bool()), movedFrom: opt(str()) });

export const PLAN_CALL = obj({
  summary: str(),
  files: arr(FILE),
  verify: opt(str()),
  kind: opt(str()),
  testsThatChange: opt(arr(union([obj({ path: str(), why: str() }), str()]))),
});

export type PlanCall = Static<typeof PLAN_CALL>;

export const DOCUMENT_CALL = obj({
  content: str(),
  replace: opt(bool()),
  phase: opt(oneOf(["discuss", "spec", "plan", "execute", "verify", "ship"])),
});

export type DocumentCall = Static<typeof DOCUMENT_CALL>;
