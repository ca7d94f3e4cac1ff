// Names a project by its git repository. It reads git's files itself, because starting git would take longer than all
// the rest of a hook that recalls a lesson.
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { toProjectPath } from "../core/paths.ts";

/** The body of a `[remote "origin"]` section, up to the next section. */
const ORIGIN_SECTION = /^\s*\[[Rr]emote\s+"origin"\](.*(?:\r?\n(?!\s*\[).*)*)/gm;
const URL_LINE = /^\s*url\s*=(.*)/gim;
/** A value up to its comment: `"a;b" ; mirror` gives `"a;b" `. */
const BEFORE_COMMENT = /^(?:\\.|"(?:\\.|[^"\\])*"|[^"\\;#])*/;
/** The scheme, user, host and port: in `ssh://git@example.com:22/team/erp` it takes all before `team`. */
const URL_START = /^(?:[\w+]+:\/\/)?(?:[^/]*@)?([^/:]*)(?::\d+(?=\/))?[:/]/;

/**
 * The same for every clone, over SSH or HTTPS: `git.example.com/team/erp`, and then the folder within it.
 * Undefined outside git, and in a repository with no `origin`.
 */
export async function nameByOrigin(dir: string): Promise<string | undefined> {
  const repository = await findRepository(dir);
  const url = repository && findOriginUrl(repository.config);
  if (!repository || !url) return undefined;

  const name = url
    .replace(URL_START, "$1/")
    .replace(/(?:\.git)?\/?$/, "")
    .toLowerCase();
  const folder = toProjectPath(repository.root, dir);
  return folder ? `${name}/${folder}` : name;
}

/** Whatever keeps a file from being read, as when it is a folder, it does not describe a repository. */
const readIfFile = (path: string) => readFile(path, "utf8").catch(() => undefined);

async function findRepository(root: string): Promise<{ root: string; config: string } | undefined> {
  // In a worktree or a submodule `.git` is a file that names the real folder, and a worktree's config is its parent's.
  const linked = (await readIfFile(join(root, ".git")))?.match(/^gitdir: (.*)/)?.[1];
  const gitDir = resolve(root, linked ?? ".git");
  const commonDir = (await readIfFile(join(gitDir, "commondir")))?.trim();
  const config = await readIfFile(resolve(gitDir, commonDir ?? "", "config"));
  if (config !== undefined) return { root, config };
  return dirname(root) === root ? undefined : findRepository(dirname(root));
}

/** Of several, the last counts, as it does for `git config --get`. */
function findOriginUrl(config: string): string | undefined {
  const sections = [...config.matchAll(ORIGIN_SECTION)].map(([, body]) => body).join("\n");
  const written = [...sections.matchAll(URL_LINE)].at(-1)?.[1];
  const value = written?.match(BEFORE_COMMENT)?.[0].trim();
  return value?.replace(/\\(.)|"/g, "$1");
}
