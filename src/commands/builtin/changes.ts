// Collects the diff that `/review` is about.
import { Failure } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import { m } from "../messages.ts";
import { runSpan } from "../prompt.ts";
import type { CommandArguments } from "../template/arguments.ts";
import { formatPatches, readUntrackedFiles, splitDiff } from "./patches.ts";
import { openRepository, type Repository } from "./repository.ts";

/** "#12" gives the number, and "https://github.com/a/b/pull/12/files" the address up to it. */
const PULL_REQUEST = /^#?(\d{1,6})$|^(https:\/\/[\w.-]+(?:\/[\w.-]+){2}\/pull\/\d+)/;

/** "v1..v2" or "main...HEAD". */
const RANGE = /^[^-\s.]\S*\.\.+\S+$/;

const KINDS = ["commit", "branch", "pr"];
const MAIN_BRANCHES = ["origin/HEAD", "main", "master", "origin/main", "origin/master", "trunk", "develop"];

// For the model.
const ELSEWHERE = "The files on disk may be of another revision than this diff.";
const UNCHANGED = "Nothing is uncommitted, so there is no diff. Review what the request names, or say so.";
const UNVERSIONED =
  "The project is not under version control, so there is no diff. Review what the request names, or else the newest source files.";

export async function collectChangesToReview(args: CommandArguments, host: Host, signal: AbortSignal): Promise<string> {
  const changes = await findChanges(args, host, signal);
  if (!changes) throw new Failure("not_found", m.nothingToReview);
  return changes;
}

/** Words that name no commit, branch or pull request are only a request, which may be about unchanged files. */
async function findChanges({ words }: CommandArguments, host: Host, signal: AbortSignal): Promise<string | undefined> {
  const [first = "", second] = words.map(({ value }) => value);
  const kind = KINDS.find((known) => known === first);
  const target = kind ? second : first;
  const withoutChanges = first ? UNCHANGED : undefined;

  const isPullRequest = kind ? kind === "pr" : PULL_REQUEST.test(first);
  if (isPullRequest) return fetchPullRequest(target, host, signal);

  const repository = await openRepository(host.project, signal);
  if (!repository) {
    if (kind) throw new Failure("invalid_call", m.noRepository);
    return (await formatSubversionChanges(host, signal)) ?? withoutChanges;
  }

  const revision = target ? await repository.resolve(target) : undefined;
  if (kind && target && !revision) throw new Failure("not_found", m.noSuchRevision(target));

  const isRange = !kind && RANGE.test(first) && (await repository.read("rev-parse", first, "--"));
  if (isRange) return formatRange(repository, first, host);

  const isBranch = kind ? kind === "branch" : revision?.isBranch;
  if (isBranch) return formatBranch(repository, revision && target, host);
  if (kind || revision) return formatCommit(repository, revision?.id ?? "HEAD", host);
  return (await formatUncommitted(repository, host)) ?? withoutChanges;
}

async function formatSubversionChanges({ project }: Host, signal: AbortSignal) {
  const { isInCheckout, listSubversionChanges } = await import("./subversion.ts");
  if (!isInCheckout(project.dir)) return UNVERSIONED;
  const patches = await listSubversionChanges(project, signal);
  return formatPatches("Uncommitted changes: svn diff, then unversioned files.", patches, project);
}

async function formatRange({ diff }: Repository, range: string, { project }: Host) {
  return formatPatches(`${ELSEWHERE} git diff ${range}`, await diff("diff", range), project);
}

async function formatUncommitted({ diff, list }: Repository, { project }: Host) {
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

async function formatCommit({ diff, read }: Repository, id: string, { project }: Host) {
  const [about, patches] = await Promise.all([
    read("log", "-1", "--format=%h %B", id),
    diff("show", "--format=", "-m", "--first-parent", id),
  ]);
  if (about === undefined) throw new Failure("not_found", m.noSuchRevision(id));
  return formatPatches(`${ELSEWHERE} Commit ${about}`, patches, project);
}

/** On the main branch, the named branch is reviewed. On any other, that one is reviewed, with the named one as its base. */
async function formatBranch(repository: Repository, named: string | undefined, host: Host) {
  const { read, resolve } = repository;
  const resolved = await Promise.all(MAIN_BRANCHES.map(resolve));
  const main = MAIN_BRANCHES.find((_, index) => resolved[index]);
  const current = await read("rev-parse", "--abbrev-ref", "HEAD");
  const mainName = main && (await read("rev-parse", "--abbrev-ref", main))?.replace(/^origin\//, "");

  const other = named === current ? undefined : named;
  const reviewsOther = other && current === mainName && other.replace(/^origin\//, "") !== mainName;
  if (reviewsOther) return formatRange(repository, `HEAD...${other}`, host);

  const base = other ?? main;
  if (!base) throw new Failure("not_found", m.noBaseBranch);
  return formatRange(repository, `${base}...HEAD`, host);
}

/** `gh` reaches a server, so it runs under the rules of `bash`. With no target, it takes this branch's pull request. */
async function fetchPullRequest(target: string | undefined, host: Host, signal: AbortSignal) {
  const [, number, url] = target?.match(PULL_REQUEST) ?? [];
  if (target && !number && !url) throw new Failure("invalid_call", m.notAPullRequest(target));

  const command = `gh pr diff ${number ?? url ?? ""}`.trim();
  const { output, failed } = await runSpan({ command, env: {} }, host, signal);
  if (failed) throw new Failure("tool_failed", m.noDiffFrom(command, output));
  return formatPatches(`${ELSEWHERE} ${command}`, splitDiff(output), host.project);
}
