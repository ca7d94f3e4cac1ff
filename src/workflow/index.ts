// The `/kd` workflow, which takes a requirement to a proved change. This file plugs it into the runtime.
//
// To see how a run reaches its verdict, read these in order:
// 1. commands/start.ts stores a new run and sets the model to work. run/record.ts says what a run holds.
// 2. model/advance.ts asks the user to approve the model's plan, and gates/approval.ts records the files as they were.
// 3. model/guard.ts lets the model write only the approved files, and files/watch.ts sees what its commands change.
// 4. goal/drive.ts hears that the model has stopped. goal/verify.ts then runs the plan's check, the experiments of
//    src/proof/prove.ts, which give the verdict, and the review.
// 5. gates/gate.ts turns the stored results into blockers. goal/drive.ts sends the model back to repair those that it
//    can.
// 6. commands/done.ts ends a run that nothing blocks, and delivery/deliver.ts writes its report.

import { existsSync } from "node:fs";
import type { Feature, Host } from "../core/feature.ts";
import type { Products, RunUnderCheck } from "../core/profile.ts";
import { type Guard, onlyLooks, type Tool } from "../core/tool.ts";
import { KD_SUBCOMMANDS, parseSubcommand, SLASH_COMMAND_DESCRIPTIONS } from "./commands/table.ts";
import { ROLE_NAMES } from "./model/agents/arguments.ts";
import { declareRunTools } from "./model/tools.ts";
import type { WorkflowContext } from "./run/context.ts";
import { currentFile } from "./run/paths.ts";
import { SessionState } from "./run/session-state.ts";

const NO_RUN_NOTE = { key: "phase", text: "No run is active now, so its phases and file list do not apply." };

/** What the products' tools may ask of the workflow. */
interface Runs {
  currentRun(): Promise<RunUnderCheck | undefined>;
  writtenByModel(paths: readonly string[]): Promise<string[]>;
}

/** The gated workflow. A project that has never had a run loads nothing beyond this file's declarations. */
export function workflow(host: Host & { products: Products }): Feature & Runs {
  const session = new SessionState();
  // A run that another terminal starts later is not this conversation's.
  const startsWithRun = existsSync(currentFile(host.project));
  let opening: Promise<WorkflowContext> | undefined;
  let opened: WorkflowContext | undefined;
  const tools = declareRunTools(loadContext);
  const authorshipContext = { project: host.project, session };
  const loadAuthorship = () => import("./run/authorship.ts");
  const loadHooks = () => import("./model/hooks.ts");

  async function loadContext(): Promise<WorkflowContext> {
    opening ??= import("./run/context.ts").then(({ openWorkflowContext }) =>
      openWorkflowContext(host, session, startsWithRun),
    );
    opened = await opening;
    return opened;
  }

  /** The context and the run, while a run's gates hold. */
  async function findActiveRun() {
    if (!opening && !startsWithRun) return undefined;
    const context = await loadContext();
    const run = await context.store.active();
    return run && { context, run };
  }

  const guard: Guard = async (call, next) => {
    const active = await findActiveRun();
    if (active) return (await loadHooks()).gateCall(active.context, active.run, call, next);
    // What the model writes outside a run must not pass for the user's in a later one.
    const mayWrite = call.origin === "model" && !call.needs.every(onlyLooks);
    return mayWrite ? (await loadAuthorship()).trackModelCall(authorshipContext, call, next) : next(call);
  };

  return {
    guards: [guard],
    async tools(audience) {
      if (audience === "anyone") return [...tools.forRun, tools.subagent];
      const run = (await findActiveRun())?.run;
      if (!run) return [tools.subagent];

      // A tool with `onDemand` is sent only once the model asks for it, which keeps requests small. A run in normal
      // mode starts by recording the facts that its requirement states, so it gets that tool at once.
      const isNeededAtOnce = ({ name }: Tool) => run.mode === "normal" && name === "kd_answer_user";
      return [
        ...tools.forRun.map((tool) => (isNeededAtOnce(tool) ? { ...tool, onDemand: undefined } : tool)),
        { ...tools.subagent, onDemand: "delegate to a sub-agent" },
      ];
    },
    commands: [
      {
        name: "kd",
        hint: "[REQUIREMENT|SUBCOMMAND]",
        description: SLASH_COMMAND_DESCRIPTIONS.kd,
        subcommands: [...Object.keys(KD_SUBCOMMANDS), "quick", "normal", ...host.products.profiles.map(({ id }) => id)],
        whileBusy(args) {
          const subcommand = parseSubcommand(args);
          return subcommand?.fits && subcommand.onlyReads ? "now" : "refuse";
        },
        run: async (args, turn) => (await import("./commands/dispatch.ts")).handleKd(await loadContext(), args, turn),
      },
      {
        name: "kd-review",
        hint: "[FOCUS]",
        description: SLASH_COMMAND_DESCRIPTIONS.review,
        run: async (args, turn) =>
          (await import("./commands/delegate.ts")).handleKdReview(await loadContext(), args, turn),
      },
      {
        name: "kd-delegate",
        hint: "ROLE TASK [--dry-run]",
        description: SLASH_COMMAND_DESCRIPTIONS.delegate,
        subcommands: ROLE_NAMES,
        run: async (args, turn) =>
          (await import("./commands/delegate.ts")).handleKdDelegate(await loadContext(), args, turn),
      },
    ],
    onInput: (line) => session.beginInput(line),
    onSteer: (text) => session.recordTyped(text),
    async welcome() {
      if (!startsWithRun) return undefined;
      return (await import("./run/current.ts")).describeUnfinished(await loadContext());
    },
    async takePrompt(line, turn) {
      const active = await findActiveRun();
      if (!active?.run.questions.some(({ open }) => open)) return false;
      return (await import("./commands/answer.ts")).takeAnswer(active.context, active.run, line, turn);
    },
    async notes() {
      const active = await findActiveRun();
      if (!active) return session.hasToldModelAboutRun ? [NO_RUN_NOTE] : [];
      session.hasToldModelAboutRun = true;
      return (await loadHooks()).buildNotes(active.context, active.run);
    },
    async afterStep(step, signal) {
      const active = await findActiveRun();
      return active && (await loadHooks()).afterStep(active.context, active.run, step, signal);
    },
    async close() {
      if (session.inBackgroundSince !== undefined) await (await loadAuthorship()).recordBackground(authorshipContext);
      if (session.leftRunning && opened?.store.latest?.watching) await (await loadHooks()).endWatch(opened);
    },
    badge() {
      const run = opened?.store.latest;
      if (!run || run.phase === "done" || run.state === "cancelled") return undefined;
      return `kd ${run.state === "paused" ? "paused" : run.phase}`;
    },
    phases: () => opened?.store.listPhases() ?? [],
    async currentRun() {
      const active = await findActiveRun();
      return active && (await loadHooks()).toRunView(active.context, active.run);
    },
    async writtenByModel(paths) {
      // Opening the context migrates what earlier releases recorded of the model's files.
      if (startsWithRun) await loadContext();
      return (await loadAuthorship()).listWrittenByModel(authorshipContext, paths);
    },
  };
}
