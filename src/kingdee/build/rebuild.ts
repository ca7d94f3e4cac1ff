// The program behind a build's `rerun` command. It exits with 0 only where the build and all its tests pass.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toFailure } from "../../core/failure.ts";
import { localize } from "../../core/language.ts";
import { openProject } from "../../core/project.ts";
import { buildProject, chooseConfinement } from "./build.ts";
import type { RebuildOptions } from "./rerun.ts";

async function main(): Promise<number> {
  const { language, target, sdk }: RebuildOptions = JSON.parse(
    Buffer.from(process.argv[2] ?? "", "base64url").toString(),
  );

  // A home of its own gives it an output folder of its own, so that several can run at once.
  const home = await mkdtemp(join(tmpdir(), "kcode-rebuild-"));
  try {
    const project = await openProject(process.cwd(), { ...process.env, KCODE_HOME: home }, { kingdee: { sdk } });
    const call = { signal: new AbortController().signal, progress() {} };
    // Whoever started this program has already put it into a sandbox, if there is to be one.
    const confinement = await chooseConfinement(project, true);
    // This repeats a build that left the server alone, and backups would be deleted with the home.
    const { text, failed } = await buildProject(project, { language, target, confinement, backsUp: false }, call);
    console.log(localize(text, project.language));
    return failed ? 1 : 0;
  } catch (error) {
    console.error(localize(toFailure(error).explain(process.env), "en"));
    return 1;
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

void main().then((code) => {
  process.exitCode = code;
});
