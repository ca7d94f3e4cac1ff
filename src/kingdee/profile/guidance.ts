import type { RunUnderCheck } from "../../core/profile.ts";
import type { Family } from "../product.ts";
import { isSqlWork } from "./demands.ts";

const PLATFORM: Record<Family, string> = {
  cosmic: "Kingdee Cosmic: Java 8, Gradle.",
  enterprise:
    "Kingdee Enterprise (K/3 Cloud): C# on .NET Framework, or IronPython 2. A field's key, property name and column can all differ.",
};

const REPAIR_SPEC =
  "Name the rows that change and those that must not, the old and new values, the backup, and the bills downstream that have copied the value.";
const PLUGIN_SPEC =
  "For a field that exists, kd_usage shows who uses it. Name the operations covered (save, submit, audit) and the ways in (form, import, API, push-down). Prefer a server-side validator, since a form check can be bypassed.";
const REPAIR_GOAL =
  "For SQL alone, a column export that the user imported does too. Plan a rollback script, and as verify: kd_ksql_try path=FIX.sql rows=FOLDER rollback=UNDO.sql. FOLDER has a TABLE.csv of sample rows for each table; use the user's, and plan your own only where there are none.";
const PLUGIN_GOAL = "As verify give kd_build, or where nothing can be built (a script, no jars) kd_check path=FILE.";

/** What the model should know in this phase, and no more. */
export function writeGuidance(family: Family, { phase, mode, requirement }: RunUnderCheck): string {
  const metadata =
    family === "cosmic"
      ? "kd_cosmic_metadata or kd_metadata_parse"
      : "kd_enterprise_metadata form=ID or kd_metadata_parse";
  const needsEvidence = mode === "normal";
  const isRepair = isSqlWork(requirement);
  const goal = isRepair ? REPAIR_GOAL : PLUGIN_GOAL;

  const advice: Partial<Record<RunUnderCheck["phase"], string>> = {
    discuss: `Never guess a form id, field key or table: look it up with ${isRepair ? `kd_table, ${metadata}` : metadata}, or ask.`,
    spec: isRepair ? REPAIR_SPEC : PLUGIN_SPEC,
    plan: needsEvidence
      ? `Before approval the gate needs the form's metadata (${metadata}) and, for Java or C# files, kd_sdk_signature on the SDK types that you will use. Metadata that you write yourself counts for nothing. ${goal}`
      : "Confirm the SDK methods that you will use with kd_sdk_signature.",
    execute: `Plugin code uses field and entity keys; SQL uses tables and columns. Changed files must pass kd_check and kd_ksql_lint.${needsEvidence ? " Every SDK type that you newly use needs kd_sdk_signature." : ""}`,
    verify: "kd_debug explains a build error or a stack trace.",
    ship: "Compiling does not attach a plugin: say where it is registered, what is deployed (package, metadata, SQL) and what must restart.",
  };
  return `${PLATFORM[family]} ${advice[phase] ?? ""}`;
}
