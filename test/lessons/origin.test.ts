import { expect, test } from "vitest";
import { nameByOrigin } from "../../src/lessons/origin.ts";
import { scratch } from "../support/folder.ts";

test.each([
  ["https://me:token@git.example.com/Team/erp.git", "git.example.com/team/erp"],
  ["ssh://git@git.example.com:2222/team/erp/", "git.example.com/team/erp"],
  ["git@git.example.com:团队/a#b;c", "git.example.com/团队/a#b;c"],
  ["D:\\repos\\erp.git", "d/\\repos\\erp"],
])("the origin %s, as git writes it, names the project %s", async (url, name) => {
  const { dir, git } = scratch({}, { git: true });
  git("remote", "add", "mirror", "git@example.com:other/one");
  git("remote", "add", "origin", url);
  git("remote", "add", "later", "git@example.com:other/two");
  git("remote", "set-url", "--push", "origin", "git@example.com:other/three");
  expect(await nameByOrigin(dir)).toBe(name);
});

test("a subfolder and a worktree are named by their repository", async () => {
  const { at, git } = scratch({ "模块/a/pom.xml": "" }, { git: true });
  git("remote", "add", "origin", "git@example.com:team/erp.git");
  git("worktree", "add", "--quiet", "../tree");
  const names = await Promise.all(["模块/a", "../tree", "../tree/模块"].map((path) => nameByOrigin(at(path))));
  expect(names).toEqual(["example.com/team/erp/模块/a", "example.com/team/erp", "example.com/team/erp/模块"]);
});

test("a config that was edited by hand is read as git reads it", async () => {
  const { dir, write, git } = scratch({}, { git: true });
  write(".git/config", '[remote "origin"]\r\n# url = a:b\r\nurl=a:c\r\n  URL = "example.com:team/erp" ; moved\r\n');
  expect(git("config", "--get", "remote.origin.url")).toBe("example.com:team/erp\n");
  expect(await nameByOrigin(dir)).toBe("example.com/team/erp");
});

test("a folder outside git, or with no origin, has no such name", async () => {
  expect(await nameByOrigin(scratch().dir)).toBeUndefined();
  expect(await nameByOrigin(scratch({}, { git: true }).dir)).toBeUndefined();
});
