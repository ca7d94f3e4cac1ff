// The `npm` commands that the READMEs show are run by .ci/run.
import { exec } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readPackageManifest } from "../../src/core/package.ts";
import { PROGRAM, sandbox } from "../support/kcode.ts";

test.each(["README.md", "README.zh-CN.md"])("the kcode commands in %s succeed", async (readme) => {
  const text = readFileSync(readme, "utf8");
  const commands = [...text.matchAll(/```sh\n(.*?)```/gs)].flatMap(([, block]) => block.match(/^kcode .*/gm) ?? []);
  const { dir, env } = await sandbox();
  cpSync("examples/cosmic-validator", dir, { recursive: true });
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const { stdout } = await promisify(exec)(command.replace("kcode", `node "${PROGRAM}"`), { cwd: dir, env });
    expect(stdout, command).not.toBe("");
  }
  expect(text).toContain(`kcode-${readPackageManifest().version}.tgz`);
});
