import { describe, expect, test } from "vitest";
import { createBuildModule as declareBuild } from "../../../src/kingdee/build/index.ts";
import { scratch } from "../../support/folder.ts";
import { converse } from "../../tools/support.ts";
import { HAS_SANDBOX, serveOutside } from "../../workspace/sandbox/support.ts";
import { build, filesIn } from "./project.ts";

/** A project whose build is this shell script. */
const building = (gradlew, files = {}) => scratch({ "build.gradle": "", gradlew, ...files });

async function callBuild(folder, options, args = {}) {
  const conversation = await converse(folder, options);
  const [tool] = declareBuild({ project: conversation.project, target: async () => ({}) }).tools;
  return { ...(await conversation.call(tool, args)), questions: conversation.questions };
}

describe.skipIf(!HAS_SANDBOX)("a build in the sandbox", () => {
  test("writes to a throwaway SDK, and to nothing else outside", async () => {
    const files = { "gradle.properties": "cosmic_libs_path=../server", "../server/bos/bos.jar": "old" };
    const folder = building(
      "set -e; test ! -e ../server/cus; mkdir ../server/cus; echo new > ../server/bos/bos.jar",
      files,
    );
    expect([(await build(folder)).failed, (await build(folder)).failed]).toEqual([false, false]);
    expect([filesIn(folder.at("../server")), folder.read("../server/bos/bos.jar")]).toEqual([
      ["bos", "bos/bos.jar"],
      "old",
    ]);
    folder.write("gradlew", "touch ../elsewhere 2>&1");
    expect([(await build(folder)).text.en, folder.has("../elsewhere")]).toEqual([
      expect.stringMatching(/blocked a write.*outside=true/s),
      false,
    ]);
    expect((await callBuild(folder, { allow: ["sandbox"] }, { outside: true })).end).toBe("not_allowed");
  });

  test("asks once for a host that it needs, and tells a script which setting allows it", async () => {
    const { port, paths } = await serveOutside();
    const download = `curl -fsS --noproxy '' http://127.0.0.1:${port}/a.jar`;
    const folder = building(`${download} & ${download} && wait`);
    const unattended = await callBuild(folder, { allow: ["shell"] });
    expect([unattended.reason, paths]).toEqual(["not_found", []]);
    expect(unattended.text).toContain(`"sandbox": { "domains": ["127.0.0.1:${port}"] }`);

    const asked = await callBuild(folder, { allow: ["sandbox"], answers: ["project"] });
    expect([asked.end, paths.length]).toEqual(["done", 2]);
    expect(asked.questions.map(({ title }) => title.en)).toEqual([
      `Allow kcode to let the build connect to 127.0.0.1:${port}?`,
    ]);
    expect((await callBuild(folder, { allow: ["sandbox"] })).end).toBe("done");
  });
});
