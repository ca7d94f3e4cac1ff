import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { optionalProgram } from "../support/programs.ts";
import { BLIND, BUGGY, CHECK, changedProject, FIXED, SUM, testFile } from "./support.ts";

const ADD = "src/add.mjs";
const TEST = "test/add.test.mjs";
const SHOWS_BUG = { [ADD]: BUGGY, [TEST]: testFile(SUM) };

test("--base proves a branch from where it left the base, also in a folder of the repository", async () => {
  const project = await changedProject({ [`模块/${ADD}`]: BUGGY, [`模块/${TEST}`]: testFile(SUM) }, {});
  project.git("checkout", "-qb", "trunk");
  project.write("模块/test/later.test.mjs", "");
  project.git("add", "-A");
  project.git("commit", "-qm", "later");
  project.git("checkout", "-qb", "fix", "HEAD~");
  project.write(`模块/${ADD}`, FIXED);
  project.git("commit", "-qam", "fix");
  expect(await project.prove(CHECK, "-C", "模块")).toMatchObject({ reason: "nothing_changed" });
  expect(await project.prove(CHECK, "-C", "模块", "--base", "trunk")).toMatchObject({
    verdict: "proved",
    editedTests: [],
  });
});

test("a wrong call names its cause", async () => {
  const project = await changedProject(SHOWS_BUG, {});
  expect(await project.prove(CHECK, "--base", "nowhere")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("nowhere") },
  });
  expect(await project.kcode("prove")).toMatchObject({ code: 2, stderr: expect.stringContaining("-- npm test") });
  rmSync(project.at(".git"), { recursive: true });
  const { code, error } = await project.prove();
  expect([code, error.message]).toEqual([2, expect.stringContaining("neither a git repository")]);
});

test("several words are a program and its arguments, whatever they hold", async () => {
  const project = await changedProject(SHOWS_BUG, { [ADD]: FIXED });
  const script = `import('./${ADD}').then(({ add }) => process.exit(add(2, 3) === 5 ? 0 : 1)); // $(false)`;
  expect(await project.kcode("prove", "--", "node", "-e", script)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Proved/),
  });
});

test.skipIf(!(await optionalProgram("svn")))("Subversion gives the base too", async () => {
  const old = "test/旧@1.test.mjs";
  const project = await changedProject({ ...SHOWS_BUG, [old]: testFile(BLIND), "docs/a.md": "" }, {}, { git: false });
  const svn = (...args) => execFileSync("svn", args, { cwd: project.dir, env: project.env });
  execFileSync("svnadmin", ["create", join(project.root, "repository")]);
  svn("checkout", pathToFileURL(join(project.root, "repository")).href, ".");
  svn("add", "src", "test", "docs");
  svn("commit", "-m", "start");

  project.write(ADD, FIXED);
  project.write("test/new/new.test.mjs", "");
  project.write("test/added.test.mjs", "");
  svn("add", "test/added.test.mjs");
  svn("delete", "docs");
  rmSync(project.at(old));
  const edited = ["test/added.test.mjs", "test/new/new.test.mjs", old];
  expect(await project.prove("node --test")).toMatchObject({ code: 0, verdict: "proved", editedTests: edited });

  svn("add", "test/new");
  svn("delete", `${old}@`);
  svn("commit", "-m", "fix");
  svn("update");
  expect(await project.prove("node --test")).toMatchObject({ reason: "nothing_changed" });
  expect(await project.prove("node --test", "--base", "1")).toMatchObject({ verdict: "proved", editedTests: edited });
});

describe("a submodule", () => {
  const check = `node lib/${TEST}`;

  /** The library's own repository is lib/, and the project points to its one commit. */
  async function projectWithSubmodule() {
    const project = await changedProject(
      { "README.md": "" },
      { [`lib/${ADD}`]: BUGGY, [`lib/${TEST}`]: testFile(SUM) },
    );
    const inLibrary = (...args) =>
      project.git("-C", "lib", "-c", "user.name=t", "-c", "user.email=t@example.com", ...args);
    inLibrary("init", "-q");
    inLibrary("add", "-A");
    inLibrary("commit", "-qm", "start");
    project.git("submodule", "-q", "add", "./lib", "lib");
    project.git("commit", "-qm", "add the library");
    return { ...project, inLibrary };
  }

  test("is part of the change, whether its edits are committed or not", async () => {
    const project = await projectWithSubmodule();
    project.write(`lib/${ADD}`, FIXED);
    expect(await project.prove(check)).toMatchObject({ code: 0, verdict: "proved", noticed: 1 });
    project.inLibrary("commit", "-qam", "fix");
    expect(await project.prove(check)).toMatchObject({ verdict: "proved", noticed: 1 });
    project.git("commit", "-qam", "take the fix");
    expect(await project.prove(check)).toMatchObject({ reason: "nothing_changed" });
    expect(await project.prove(check, "--base", "HEAD~")).toMatchObject({ verdict: "proved", noticed: 1 });
  });

  test("cannot hide a bent test", async () => {
    const project = await projectWithSubmodule();
    project.write("README.md", "new\n");
    project.write(`lib/${TEST}`, testFile(BLIND));
    expect(await project.prove(check)).toMatchObject({ code: 1, oldTests: "broken", changedTests: [`lib/${TEST}`] });
  });

  test("that was removed is refused, since its earlier files cannot be read", async () => {
    const project = await projectWithSubmodule();
    project.git("rm", "-qf", "--cached", "lib");
    rmSync(project.at("lib"), { recursive: true });
    expect(await project.prove("true")).toMatchObject({ code: 2, error: { message: expect.stringContaining("lib") } });
  });
});
