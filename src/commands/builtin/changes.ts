import { Failure } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import { m } from "../messages.ts";
import { runSpan } from "../prompt.ts";
import type { CommandArguments } from "../template/arguments.ts";
import { formatPatches, readUntrackedFiles, splitDiff } from "./patches.ts";
import { openRepository, type Repository } from "./repository.ts";

const PULL_REQUEST = /^#?(\d{1,6})$|^(https:\/\/[\w.-]+(?:\/[\w.-]+){2}\/pull\/\d+)/;
const MAIN_BRANCHES = ["origin/HEAD", "main", "master", "origin/main", "origin/master", "trunk", "develop"];
const ELSEWHERE = "The files on disk may be of another revision than this diff.";
const UNCHANGED = "Nothing is uncommitted, so there is no diff. Review what the request names, or say so.";
const UNVERSIONED =
  "The project is not under version control, so there is no diff. Review what the request names, or else the newest source files.";

/** The changes that `/review` is about. */
export async function collectChangesToReview(args: CommandArguments, host: Host, signal: AbortSignal): Promise<string> {
  const changes = await changesNamed(args, host, signal);
  if (!changes) throw new Failure("not_found", m.nothingToReview);
  return changes;
}

/** Words that name no commit, branch or pull request are only a request, which may be about unchanged files. */
async function changesNamed({ words }: CommandArguments, host: Host, signal: AbortSignal): Promise<string | undefined> {
  const [first = "", second] = words.map(({ value }) => value);
  const request = first && UNCHANGED;
  const kind = ["commit", "branch", "pr"].includes(first) ? first : undefined;
  const target = kind ? second : first;
  const [, number, url] = target?.match(PULL_REQUEST) ?? [];
  if (kind === "pr" || (!kind && (number || url))) {
    const command = `gh pr diff ${number ?? url ?? ""}`.trim();
    if (target && !number && !url) throw new Failure("invalid_call", m.notAPullRequest(target));
    return fromCommand(command, host, signal);
  }
  const repository = await openRepository(host.project, signal);
  if (!repository) {
    if (kind) throw new Failure("invalid_call", m.noRepository);
    const { isInCheckout, listSubversionChanges } = await import("./subversion.ts");
    if (!isInCheckout(host.project.dir)) return UNVERSIONED;
    const patches = await listSubversionChanges(host.project, signal);
    return formatPatches("Uncommitted changes: svn diff, then unversioned files.", patches, host.project) ?? request;
  }
  const named = target ? await repository.resolve(target) : undefined;
  if (kind && target && !named) throw new Failure("not_found", m.noSuchRevision(target));
  if (!kind && /^[^-\s.]\S*\.\.+\S+$/.test(first) && (await repository.read("rev-parse", first, "--"))) {
    return formatPatches(`${ELSEWHERE} git diff ${first}`, await repository.diff("diff", first), host.project);
  }
  if (kind === "branch" || (!kind && named?.isBranch)) return ofBranch(repository, named && target, host);
  if (kind || named) return ofCommit(repository, named?.id ?? "HEAD", host);
  return (await uncommitted(repository, host)) ?? request;
}

async function uncommitted({ diff, list }: Repository, { project }: Host) {
  const [staged, unstaged, untracked] = await Promise.all([
    diff("diff", "--cached"),
    diff("diff"),
    list("ls-files", "--others", "--exclude-standard"),
  ]);
  const added = await readUntrackedFiles(project, untracked);
  return formatPatches(
    "Uncommitted changes: staged, then unstaged, then untracked.",
    [...staged, ...unstaged, ...added],
    project,
  );
}

async function ofCommit({ diff, read }: Repository, id: string, { project }: Host) {
  const [about, patches] = await Promise.all([
    read("log", "-1", "--format=%h %B", id),
    diff("show", "--format=", "-m", "--first-parent", id),
  ]);
  if (about === undefined) throw new Failure("not_found", m.noSuchRevision(id));
  return formatPatches(`${ELSEWHERE} Commit ${about}`, patches, project);
}

/** On the main branch, the named branch is the work. Anywhere else, the work is here and the named one is its base. */
async function ofBranch({ diff, read, resolve }: Repository, named: string | undefined, { project }: Host) {
  const known = await Promise.all(MAIN_BRANCHES.map(resolve));
  const main = MAIN_BRANCHES.find((_, index) => known[index]);
  const current = await read("rev-parse", "--abbrev-ref", "HEAD");
  const mainName = main && (await read("rev-parse", "--abbrev-ref", main))?.replace(/^origin\//, "");
  const other = named && named !== current ? named : undefined;
  const base = other ?? main;
  if (!base) throw new Failure("not_found", m.noBaseBranch);
  const isWork = other && current === mainName && other.replace(/^origin\//, "") !== mainName;
  const range = isWork ? `HEAD...${other}` : `${base}...HEAD`;
  return formatPatches(`${ELSEWHERE} git diff ${range}`, await diff("diff", range), project);
}

/** It reaches a server, so it runs under the rules of `bash`. */
async function fromCommand(command: string, host: Host, signal: AbortSignal) {
  const { output, failed } = await runSpan({ command, env: {} }, host, signal);
  if (failed) throw new Failure("tool_failed", m.noDiffFrom(command, output));
  return formatPatches(`${ELSEWHERE} ${command}`, splitDiff(output), host.project);
}
