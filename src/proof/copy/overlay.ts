// On Linux the copy is an overlay, mounted at the project's own path where only the check can see it. Nothing is
// copied, nothing reaches the user's files, and editable installs, workspace links and absolute paths all lead into it.
import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { runProcess } from "../../workspace/process.ts";
import { findProgram } from "../../workspace/programs.ts";
import { unlessRefused } from "../../workspace/tree/fingerprint.ts";
import { m } from "../messages.ts";
import { walkProject } from "./contents.ts";
import type { Alterations, CopyPlace, ScratchCopy } from "./copy.ts";
import { createScratchFolder } from "./scratch-folder.ts";
import { clearPath, writeContents } from "./write.ts";

/**
 * Runs in a new mount namespace, with `mount`, the scratch folder and the project as its first arguments.
 * The layers have relative names, because a comma or a colon in a path would be read as part of the options.
 */
const MOUNT_AND_RUN = [
  'cd "$1"',
  '"$0" -t overlay kcode -o "lowerdir=project,upperdir=upper,workdir=work,userxattr" "$2"',
  'cd "$2"',
  ': > "$1/mounted"',
  "shift 2",
  'exec "$@"',
].join(" && ");

/** Undefined where this machine does not let its user mount one. */
export async function openOverlay(
  project: Project,
  counted: ReadonlySet<string>,
  signal: AbortSignal,
): Promise<ScratchCopy | undefined> {
  if (process.platform !== "linux" || hasMountInside(project.dir)) return undefined;
  const [unshare, mount, mknod] = await Promise.all(
    ["unshare", "mount", "mknod"].map((name) => findProgram(name, project)),
  );
  if (!unshare || !mount || !mknod) return undefined;
  const succeeds = async (file: string, args: readonly string[]) =>
    (await runProcess({ file, args, cwd: "/", env: buildCommandEnv(project), signal, mayLinger: false })).code === 0;

  const outputs = [...walkProject(project.dir, counted)].filter(({ role }) => role === "build output");
  const shared = createScratchFolder();
  // In an overlay, a device with the number 0/0 hides the file of the same name below it.
  const whiteout = join(shared.path, "whiteout");

  const use = async <T>(alterations: Alterations, work: (place: CopyPlace, isMounted: () => boolean) => Promise<T>) => {
    const folder = createScratchFolder();
    try {
      const upper = join(folder.path, "upper");
      for (const layer of [upper, join(folder.path, "work")]) mkdirSync(layer);
      symlinkSync(project.dir, join(folder.path, "project"));
      for (const { path } of outputs) linkSync(whiteout, clearPath(upper, path));
      for (const [path, contents] of alterations) if (!contents) linkSync(whiteout, clearPath(upper, path));
      for (const [path, contents] of alterations) if (contents) writeContents(upper, path, contents);
      const wrapper = buildWrapper({ unshare, mount }, folder.path, project.dir);
      const isMounted = () => existsSync(join(folder.path, "mounted"));
      return await work({ shell: { wrapper }, dir: project.dir, writtenDir: upper }, isMounted);
    } finally {
      await folder.remove();
    }
  };

  // The only sure way to know whether this machine allows the mount is to try it.
  let works = false;
  try {
    works =
      (await succeeds(mknod, [whiteout, "c", "0", "0"])) &&
      (await use(new Map(), ({ shell: { wrapper } }) =>
        succeeds(unshare, [...(wrapper?.args ?? []), "/bin/sh", "-c", ": > .kcode-probe"]),
      ));
  } finally {
    if (!works) await shared.remove();
  }
  if (!works) return undefined;

  return {
    close: shared.remove,
    use: (alterations, work) =>
      use(alterations, async (place, isMounted) => {
        const result = await work(place);
        // A mount that failed must never pass for a check that failed.
        if (!isMounted()) throw new Failure("tool_failed", m.copyNotMounted);
        return result;
      }),
  };
}

/** An overlay would show such a folder as empty. Containers often have `node_modules` on a volume of its own. */
function hasMountInside(dir: string): boolean {
  const escaped = dir.replace(/[ \t\n\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  const mounts = unlessRefused(() => readFileSync("/proc/self/mounts", "utf8")) ?? "";
  return mounts.split("\n").some((row) => row.split(" ")[1]?.startsWith(`${escaped}/`));
}

function buildWrapper({ unshare, mount }: { unshare: string; mount: string }, folder: string, dir: string) {
  const [user, group] = [process.getuid?.(), process.getgid?.()];
  const script = ["/bin/sh", "-c", MOUNT_AND_RUN, mount, folder, dir];
  if (user === 0) return { file: unshare, args: ["--mount", ...script] };
  // Anyone else must be root in a namespace of their own to mount. The check then runs under their own name again.
  const asUser = [unshare, `--map-user=${user}`, `--map-group=${group}`];
  return { file: unshare, args: ["--map-root-user", "--mount", ...script, ...asUser] };
}
