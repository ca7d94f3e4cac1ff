import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, toFailure } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { Reason } from "../../core/reasons.ts";
import { findTerms, isLocal, type ModelEndpoint, openEndpoint } from "../../runtime/model/endpoint.ts";
import { addKeptKey } from "../../runtime/model/kept-keys.ts";
import { m as modelText } from "../../runtime/model/messages.ts";
import { SMALL_WINDOW } from "../../runtime/model/truncation.ts";
import { trySideModel } from "../../supervisor/side/model.ts";
import { findProgram } from "../../workspace/programs.ts";
import { ripgrep } from "../../workspace/ripgrep.ts";
import { findSandboxObstacle } from "../../workspace/sandbox/index.ts";
import { collectTools, describeProxy, explainFailure, tryRoundTrip } from "./endpoint.ts";
import { m } from "./messages.ts";
import { listUnused } from "./unused.ts";

export interface DoctorCheck {
  name: string;
  state: "ok" | "warning" | "failed";
  message: Phrase;
  reason?: Reason;
}

const OLDEST_NODE = "20.20";

/** `kcode doctor`. Each check says what it found, or how to fix it. A check that an earlier failure makes pointless is left out. */
export async function* examineSetup(
  places: ProjectFolders,
  open: () => Promise<Project>,
  signal: AbortSignal,
): AsyncGenerator<DoctorCheck> {
  const { node } = process.versions;
  yield await runCheck("node", async () => {
    if (node.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0)
      throw new Failure("not_found", m.oldNode(node, OLDEST_NODE));
    return node;
  });
  yield await runCheck("home", async () => {
    const probe = join(places.home, createId());
    await writeAtomic(probe, "probe");
    await rm(probe);
    return places.home;
  });
  yield await runCheck("native", async () => {
    await Promise.all([
      ripgrep(["--version"], places.dir, signal),
      import("../../workspace/syntax.ts"),
      import("libsql"),
    ]).catch((cause) => Promise.reject(new Failure("not_found", m.nativeMissing, { cause })));
    return "ripgrep, ast-grep, libsql";
  });
  const git = await findProgram("git", places);
  yield { name: "git", state: git ? "ok" : "warning", message: git ?? m.noGit };

  const opening = open();
  const settings = await runCheck("settings", () => opening.then(({ dir }) => dir));
  yield settings;
  if (settings.reason) return;
  const project = await opening;
  for (const message of project.notices) yield { name: "trust", state: "warning", message };
  for (const message of await listUnused(project)) yield { name: "unused", state: "warning", message };
  const obstacle = await findSandboxObstacle(project);
  yield { name: "sandbox", state: obstacle ? "warning" : "ok", message: obstacle ? m.noSandbox(obstacle) : m.sandbox };

  yield* examineModel(project, signal);
  if (project.settings.supervisor?.model) yield await runCheck("side", () => examineSideModel(project, signal));
}

async function* examineModel(project: Project, signal: AbortSignal): AsyncGenerator<DoctorCheck> {
  const resolving = addKeptKey(project, project.settings, project.env).then((env) =>
    openEndpoint(project.settings, env),
  );
  const model = await runCheck("model", () => resolving.then(({ name, model }) => `${name} · ${model.baseUrl}`));
  yield model;
  if (model.reason) return;
  const endpoint = await resolving;
  if (endpoint.proxies) yield { name: "proxy", state: "ok", message: describeProxy(endpoint.proxies) };
  const terms = findTerms(project.settings);
  if (terms) yield { name: "plan", state: "warning", message: terms };

  const trying = collectTools(project, signal).then((tools) => tryRoundTrip(endpoint, tools, signal));
  const roundTrip = await runCheck("endpoint", async () => (await trying).facts);
  yield roundTrip;
  if (roundTrip.reason) return;
  if (!(await trying).calledTool) yield { name: "tools", state: "warning", message: m.noCall };
  yield examineWindow(endpoint);
}

function examineWindow({ model, server, window, serverWindow, limits }: ModelEndpoint): DoctorCheck {
  const name = "window";
  const isAssumed = isLocal(model.baseUrl) && !serverWindow && !limits.contextWindow;
  if (isAssumed) return { name, state: "warning", message: m.windowAssumed(window) };
  if (window >= SMALL_WINDOW) return { name, state: "ok", message: m.window(window) };

  const isSetByOllama = server === "ollama" && window === serverWindow;
  return { name, state: "warning", message: isSetByOllama ? modelText.ollamaSmall(window) : m.windowSmall(window) };
}

async function examineSideModel(project: Project, signal: AbortSignal): Promise<Phrase> {
  const { endpoint, failure } = await trySideModel(project, signal);
  if (failure) throw explainFailure(failure, endpoint);
  return `${endpoint.name} · ${endpoint.model.baseUrl}`;
}

/** A check passes by giving what it found, and fails by throwing. */
async function runCheck(name: string, check: () => Promise<Phrase>): Promise<DoctorCheck> {
  try {
    return { name, state: "ok", message: await check() };
  } catch (error) {
    const { reason, text } = toFailure(error);
    return { name, state: "failed", message: text, reason };
  }
}
