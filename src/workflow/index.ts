import { existsSync } from "node:fs";
import type { Feature, Host } from "../core/feature.ts";
import type { Products, RunUnderCheck } from "../core/profile.ts";
import { type Guard, onlyLooks, type Tool } from "../core/tool.ts";
import { ABOUT, SUBCOMMANDS, subcommandIn } from "./commands/table.ts";
import { declareTools, ROLE_NAMES } from "./model/tools.ts";
import type { WorkflowContext } from "./run/context.ts";
import { currentFile } from "./run/places.ts";
import { SessionState } from "./run/session-state.ts";

const LIFTED = { key: "phase", text: "No run is active now, so its phases and file list do not apply." };

/** What the products' tools may ask of it. */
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
  const tools = declareTools(context);
  const author = { project: host.project, session };
  const authorship = () => import("./run/authorship.ts");
  const hooks = () => import("./model/hooks.ts");

  async function context(): Promise<WorkflowContext> {
    opening ??= import("./run/context.ts").then(({ openContext }) => openContext(host, session, startsWithRun));
    opened = await opening;
    return opened;
  }

  /** The context and the run, while a run's gates hold. */
  async function active() {
    if (!opening && !startsWithRun) return undefined;
    const at = await context();
    const run = await at.store.active();
    return run && ([at, run] as const);
  }

  const guard: Guard = async (call, next) => {
    const gated = await active();
    if (gated) return (await hooks()).gateCall(...gated, call, next);
    // What the model writes outside a run must not pass for the user's in a later one.
    const mayWrite = call.origin === "model" && !call.needs.every(onlyLooks);
    return mayWrite ? (await authorship()).witnessCall(author, call, next) : next(call);
  };

  return {
    guards: [guard],
    async tools(audience) {
      if (audience === "anyone") return [...tools.forRun, tools.subagent];
      const [, run] = (await active()) ?? [];
      if (!run) return [tools.subagent];
      // A run in normal mode starts by recording the facts that its requirement states. Few runs delegate.
      const isUsual = ({ name }: Tool) => run.mode === "normal" && name === "kd_answer_user";
      return [
        ...tools.forRun.map((tool) => (isUsual(tool) ? { ...tool, onDemand: undefined } : tool)),
        { ...tools.subagent, onDemand: "delegate to a sub-agent" },
      ];
    },
    commands: [
      {
        name: "kd",
        hint: "[REQUIREMENT|SUBCOMMAND]",
        description: ABOUT.kd,
        subcommands: [...Object.keys(SUBCOMMANDS), "quick", "normal", ...host.products.profiles.map(({ id }) => id)],
        whileBusy(args) {
          const subcommand = subcommandIn(args);
          return subcommand?.fits && subcommand.reads ? "now" : "refuse";
        },
        run: async (args, turn) => (await import("./commands/dispatch.ts")).kd(await context(), args, turn),
      },
      {
        name: "kd-review",
        hint: "[FOCUS]",
        description: ABOUT.review,
        run: async (args, turn) => (await import("./commands/delegate.ts")).review(await context(), args, turn),
      },
      {
        name: "kd-delegate",
        hint: "ROLE TASK [--dry-run]",
        description: ABOUT.delegate,
        subcommands: ROLE_NAMES,
        run: async (args, turn) => (await import("./commands/delegate.ts")).delegateTyped(await context(), args, turn),
      },
    ],
    onInput: (line) => session.begin(line),
    onSteer: (text) => session.hear(text),
    async welcome() {
      if (!startsWithRun) return undefined;
      return (await import("./run/current.ts")).describeUnfinished(await context());
    },
    async takePrompt(line, turn) {
      const gated = await active();
      if (!gated?.[1].questions.some(({ open }) => open)) return false;
      return (await import("./commands/answer.ts")).takeAnswer(...gated, line, turn);
    },
    async notes() {
      const gated = await active();
      if (!gated) return session.briefed ? [LIFTED] : [];
      session.briefed = true;
      return (await hooks()).writeNotes(...gated);
    },
    async afterStep(step, signal) {
      const gated = await active();
      return gated && (await hooks()).afterStep(...gated, step, signal);
    },
    async close() {
      if (session.inBackgroundSince !== undefined) await (await authorship()).recordBackground(author);
      if (session.leftRunning && opened?.store.latest?.watching) await (await hooks()).endWatch(opened);
    },
    badge() {
      const run = opened?.store.latest;
      if (!run || run.phase === "done" || run.state === "cancelled") return undefined;
      return `kd ${run.state === "paused" ? "paused" : run.phase}`;
    },
    phases: () => opened?.store.listPhases() ?? [],
    async currentRun() {
      const gated = await active();
      return gated && (await hooks()).toRunView(...gated);
    },
    async writtenByModel(paths) {
      // Opening the context migrates what earlier releases knew of it.
      if (startsWithRun) await context();
      return (await authorship()).writtenByModel(author, paths);
    },
  };
}
