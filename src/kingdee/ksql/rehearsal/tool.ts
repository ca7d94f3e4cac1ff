import { fork } from "node:child_process";
import { Failure } from "../../../core/failure.ts";
import { resolvePackageFile } from "../../../core/package.ts";
import { buildCommandEnv, type Project } from "../../../core/project.ts";
import { MAX_FILE_BYTES, readText } from "../../../core/text.ts";
import type { ToolContext, ToolResult } from "../../../core/tool.ts";
import { locate } from "../../../workspace/locate.ts";
import type { KingdeeContext } from "../../module.ts";
import type { Product } from "../../product.ts";
import { m } from "./messages.ts";
import { loadSamples } from "./samples.ts";
import { describeRehearsal, judgeRehearsal, listRehearsalGaps, rehearsalToJson, summarizeRehearsal } from "./show.ts";
import type { Rehearsal, RehearsalRequest, ScriptFile } from "./types.ts";

interface Arguments {
  path: string;
  rows: string;
  rollback?: string;
  /** The repair is meant for a whole range of rows, so it may change bystanders. */
  range?: boolean;
  product?: Product;
}

const TIMEOUT_SECONDS = 60;
/** How many changed rows each list shows. `--json` has them all. */
const ROWS_SHOWN = { model: 20, person: 200 };

/** `kd_ksql_try`. */
export async function tryScript(
  context: KingdeeContext,
  args: Arguments,
  { signal, origin }: ToolContext,
): Promise<ToolResult> {
  const { project } = context;
  const repair = await readScript(project, args.path);
  const rollback = args.rollback === undefined ? undefined : await readScript(project, args.rollback);
  const { family } = await context.target(args.product);
  const samples = await loadSamples(project, family, args.rows, [repair.text, rollback?.text ?? ""], signal);
  const rehearsal = await rehearseInChild(project, { tables: samples.tables, repair, rollback }, signal);

  const invented = await context.writtenByModel(samples.files.map(({ path }) => path));
  const inventedSamples = samples.files.filter(({ path }) => invented.includes(path)).map(({ label }) => label);
  const report = {
    rehearsal,
    samples,
    inventedSamples,
    folder: args.rows,
    repair: repair.path,
    rollback: rollback?.path,
  };
  const { failed, changedSamples, bystanders } = judgeRehearsal(rehearsal);
  const reachesTooFar = bystanders > 0 && !args.range;
  return {
    text: describeRehearsal(report, origin === "user" ? ROWS_SHOWN.person : ROWS_SHOWN.model),
    summary: summarizeRehearsal(rehearsal),
    data: rehearsalToJson(report, project.language),
    failed,
    evidence: {
      kind: "rehearsal",
      file: "ksql-rehearsal.txt",
      content: describeRehearsal(report, ROWS_SHOWN.person),
      // A repair that touches no sample row has shown nothing.
      passed: !failed && changedSamples > 0 && !reachesTooFar,
      subjects: rollback ? [repair.path, rollback.path] : [repair.path],
      // The result says so where the model wrote the samples.
      inputs: [],
      unchecked: listRehearsalGaps(report),
    },
  };
}

async function readScript(project: Project, spelt: string): Promise<ScriptFile> {
  const { real, path, inside } = await locate(project.dir, spelt);
  const { text } = await readText(real, MAX_FILE_BYTES, project.settings.encoding);
  return { path: inside ? path : real, text };
}

function rehearseInChild(project: Project, request: RehearsalRequest, signal: AbortSignal): Promise<Rehearsal> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const child = fork(resolvePackageFile("dist/lib/rehearsal.js"), {
    env: buildCommandEnv(project),
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    signal: AbortSignal.any([signal, timeout]),
    killSignal: "SIGKILL",
  });
  return new Promise((resolve, reject) => {
    function fail(cause: unknown): void {
      const text = timeout.aborted ? m.timedOut(TIMEOUT_SECONDS) : m.crashed;
      reject(signal.aborted ? signal.reason : new Failure("tool_failed", text, { cause }));
    }
    child.once("message", (rehearsal) => resolve(rehearsal as Rehearsal));
    child.on("error", fail).once("close", fail);
    child.send(request);
  });
}
