import { chmodSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { findEagerLine } from "../../../src/kingdee/build/gradle/eager-steps.ts";
import { resolveGradleTasks } from "../../../src/kingdee/build/gradle/tasks.ts";
import { scratch } from "../../support/folder.ts";
import { sandbox } from "../../support/kcode.ts";
import { use } from "../../support/model.ts";
import { build, filesIn } from "./project.ts";

const SETTINGS = `include(
    ':demo-common', // ':old',
    ':demo-scm-pm',
)
include 'tools:lint'
project(':demo-scm-pm').projectDir = new File('code/scm/pm')`;

describe("a Gradle target", () => {
  test.each([
    ["", ["build"]],
    ["clean :demo-common:test", ["clean", ":demo-common:test"]],
    ["demo-scm-pm", [":demo-scm-pm:build"]],
    ["code\\scm\\pm\\", [":demo-scm-pm:build"]],
    [":tools:lint:check", [":tools:lint:check"]],
  ])("%j runs %j", (target, tasks) => expect(resolveGradleTasks(target, SETTINGS)).toEqual(tasks));

  test.each([
    ["build -x test", /-x is no Gradle task/],
    ["--init-script=evil.gradle", /no options/],
    ["@arguments", /no options/],
    ["build; touch x", /no Gradle task/],
    ["$(id)", /no Gradle task/],
    [":demo-scm-pm:deployJar", /never does/],
    ["publishToMavenLocal", /never does/],
    [":demo-scm-mp:build", /Try: :demo-scm-pm/],
    [":old:build", /no module :old/],
  ])("%j is refused", (target, message) => expect(() => resolveGradleTasks(target, SETTINGS)).toThrow(message));

  test("is left to Gradle where code names the modules", () => {
    expect(resolveGradleTasks(":a:build", "file('code').eachDir { include it.name }")).toEqual([":a:build"]);
  });
});

test.each([
  ["task ship {\n  copy { from jar; into cus }\n}", 2],
  ["/* a\n b */ project.copy {\n into 'D:/cosmic/cus' }", 2],
  ["copy { into '../server' }", 1],
  ["task ship { doLast { copy { into cus } } }", undefined],
  ["def ship(to) {\n copy { into to } }", undefined],
  ['copy { from "a"; into "$buildDir/x" }', undefined],
  ["task ship {\n  'sh ship.sh'.execute().waitFor()\n}", 2],
  ["gradle.buildFinished { exec { commandLine 'ship.bat' } }", 1],
  ["new ProcessBuilder('python', 'ship.py').start()", 1],
  ["ant.copy(file: 'a.jar', todir: cus)", 1],
  ["ant.copy(file: 'a.txt', todir: buildDir)", undefined],
  ["try { hash = 'git log -1'.execute([], rootDir).text } catch (e) {}", undefined],
  ["exec {\n commandLine 'git', 'describe' }", undefined],
  ["task ship { doLast { 'ship.bat'.execute() } }", undefined],
  ["// copy { into cus }\nprintln 'copy { into cus }'", undefined],
])("a step that runs as %j is read is on line %s", (script, line) => expect(findEagerLine(script)).toBe(line));

describe("a Maven build with no sandbox", () => {
  const pom = (body) => ({
    "pom.xml": `<project><properties><cus>../server/cus</cus></properties>${body}</project>`,
    "app/pom.xml": "<project/>",
  });
  const plugin = (name, body) =>
    `<build><plugins><plugin><artifactId>${name}</artifactId>${body}</plugin></plugins></build>`;
  const bound = (phase, configuration) =>
    `<executions><execution><phase>${phase}</phase><configuration>${configuration}</configuration></execution></executions>`;
  const toServer = "<outputDirectory>${cus}</outputDirectory>";

  test.each([
    ["", "", / package$/],
    [plugin("exec-maven-plugin", "<executions><execution><id>by-hand</id></execution></executions>"), "", / package$/],
    [plugin("exec-maven-plugin", bound("package", "")), "", / test$/],
    ["", "clean app test", / --projects app --also-make clean test$/],
    [plugin("maven-jar-plugin", `<configuration>${toServer}</configuration>`), "", / test$/],
    [plugin("maven-antrun-plugin", bound("verify", '<target><copy todir="D:\\cus"/></target>')), "verify", / package$/],
    [plugin("maven-antrun-plugin", bound("package", '<target><java classname="Ship"/></target>')), "", / test$/],
    [plugin("maven-antrun-plugin", bound("package", '<target><unzip Dest="${cus}"/></target>')), "", / test$/],
    [plugin("maven-antrun-plugin", bound("package", '<target><copy toDir="target/x"/></target>')), "", / package$/],
    [
      plugin("gmavenplus-plugin", bound("package", "").replace("<phase>", "<goals><goal>execute</goal></goals>$&")),
      "",
      / test$/,
    ],
    [plugin("maven-antrun-plugin", bound("install", '<target><copy todir="${cus}"/></target>')), "", / package$/],
    [
      plugin(
        "maven-dependency-plugin",
        bound("package", "<outputDirectory>${project.build.directory}/lib</outputDirectory>"),
      ),
      "",
      / package$/,
    ],
    [
      `<profiles><profile>${plugin("maven-resources-plugin", bound("compile", toServer))}</profile></profiles>`,
      "",
      / package$/,
    ],
  ])("stops before it would deploy %#", async (body, target, command) => {
    expect((await build(scratch(pom(body)), { target, dryRun: true, outside: true })).data.commands[0]).toMatch(
      command,
    );
  });

  test.each([
    [".mvn/maven.config", "-Pdev,ship"],
    ["../user/.m2/settings.xml", "<settings><activeProfile>ship</activeProfile></settings>"],
  ])("sees a profile that %s turns on", async (path, content) => {
    const profile = `<profiles><profile><id>ship</id>${plugin("exec-maven-plugin", bound("package", ""))}</profile></profiles>`;
    const folder = scratch({ ...pom(profile), [path]: content });
    folder.env.HOME = folder.env.USERPROFILE = folder.at("../user");
    expect((await build(folder, { dryRun: true, outside: true })).data.commands[0]).toMatch(/ test$/);
  });

  test.each([
    ["", "deploy", /never does/],
    ["", "clean install", /never does/],
    ["", "-DskipTests", /neither/],
    ["<a>".repeat(20_000) + "</a>".repeat(20_000), "", /more than 200 levels/],
    ["", "exec:exec", /neither/],
    [`<build>${toServer}</build>`, "", /pom.xml:1 may write outside/],
  ])("is refused %#", (body, target, message) =>
    expect(build(scratch(pom(body)), { target, outside: true })).rejects.toThrow(message),
  );
});

describe("the program that builds", () => {
  test.each([
    [{ "build.gradle": "" }, /Gradle was not found/],
    [{ "build.gradle": "", gradlew: "java -jar gradle/wrapper/gradle-wrapper.jar" }, /Gradle was not found/],
    [{ "server/pom.xml": "<project/>" }, /Maven was not found/],
    [{ "A.csproj": "<Project/>" }, /MSBuild was not found/],
    [{ "A.csproj": '<Project Sdk="Microsoft.NET.Sdk"/>' }, /.NET SDK/],
    [{ "README.md": "" }, /no build.gradle/],
  ])("is missing for %j", async (files, message) => {
    const folder = scratch(files);
    folder.env.PATH = folder.dir;
    await expect(build(folder)).rejects.toMatchObject({ reason: "not_found", message: expect.stringMatching(message) });
  });

  test.each([
    ["ERROR: JAVA_HOME is not set and no 'java' command could be found in your PATH.", /no JDK/],
    ["    at org.gradle.wrapper.Install.forceFetch(Install.java:171)", /could not get Gradle/],
    ["You must install or update .NET to run this application.", /version of .NET/],
    ["> Neither 'COSMIC_LIBS_PATH' was setted in System environment", /needs the Cosmic SDK/],
  ])("lacks what it needs where it prints %j", async (line, message) => {
    const folder = scratch({ "build.gradle": "", gradlew: `echo "${line}" >&2; exit 1` });
    await expect(build(folder)).rejects.toMatchObject({ reason: "not_found", message: expect.stringMatching(message) });
  });

  test("is the wrapper, even without its mode, and gets none of kcode's credentials", async () => {
    const folder = scratch({ "build.gradle": "", gradlew: '#!/bin/sh\necho "key=$KCODE_API_KEY last=$7"; exit 3' });
    folder.env.KCODE_API_KEY = "test-key-0123456789abcdef";
    expect(await build(folder, { target: "check" })).toMatchObject({
      exitCode: 3,
      text: { en: expect.stringContaining("key= last=check") },
    });
  });

  test("is Visual Studio's MSBuild, where vswhere finds one", async () => {
    const vswhere = "../x86/Microsoft Visual Studio/Installer/vswhere.exe";
    const folder = scratch({ "A.csproj": "<Project/>", "../VS 2022/MSBuild.exe": "" });
    folder.write(vswhere, `#!/bin/sh\nprintf '%s\\r\\n' '${folder.at("../VS 2022/MSBuild.exe")}'`);
    chmodSync(folder.at(vswhere), 0o755);
    folder.env["ProgramFiles(x86)"] = folder.at("../x86");
    expect((await build(folder, { dryRun: true })).data.commands[0]).toContain(
      `"${folder.at("../VS 2022/MSBuild.exe")}" /nologo`,
    );
  });
});

test("with no sandbox, a jar that reaches the server by a way that nothing foresaw fails the build", async () => {
  const folder = scratch({
    "build.gradle": "",
    "gradle.properties": "cosmic_libs_path=../server",
    "../server/bos/bos.jar": "",
    gradlew: "mkdir ../server/cus; echo new > ../server/cus/demo.jar",
  });
  expect(await build(folder, { outside: true })).toMatchObject({
    failed: true,
    text: { en: expect.stringMatching(/changed during the build: .*demo\.jar/) },
  });
});

describe("with no sandbox, the server's earlier files", () => {
  const createProject = (gradlew) =>
    scratch({
      "build.gradle": "",
      "gradle.properties": "cosmic_libs_path=../server",
      "../server/bos/bos.jar": "platform",
      "../server/cus/demo.jar": "deployed",
      "../server/cus/other.jar": "untouched",
      gradlew,
    });
  const getBackupFolder = async (folder) => `${(await folder.open()).stateDir}/server-backups`;
  const readBackups = (path) =>
    filesIn(path)
      .filter((name) => name.endsWith(".jar"))
      .map((name) => readFileSync(`${path}/${name}`, "utf8"));

  test.each(["echo new > ../server/cus/demo.jar", "rm ../server/cus/demo.jar"])(
    "are kept after %s",
    async (gradlew) => {
      const folder = createProject(gradlew);
      const { failed, text } = await build(folder, { outside: true });
      expect([failed, readBackups(text.en.match(/are kept in (.*)\./)[1])]).toEqual([true, ["deployed"]]);
    },
  );

  test("are kept and named when the build is cancelled", async () => {
    const folder = createProject("echo new > ../server/cus/demo.jar; touch started; sleep 600");
    const abort = new AbortController();
    const building = build(folder, { outside: true }, abort.signal);
    await vi.waitUntil(() => existsSync(folder.at("started")), 60_000);
    abort.abort();
    expect((await building).text.en).toMatch(/cancelled.*demo\.jar.*are kept in/s);
    expect(readBackups(await getBackupFolder(folder))).toEqual(["deployed"]);
  });

  test("are not kept where the build left them alone", async () => {
    const folder = createProject("true");
    expect((await build(folder, { outside: true })).failed).toBe(false);
    expect(filesIn(await getBackupFolder(folder))).toEqual([]);
  });
});

test("the model may look at a build, but needs the shell's permission to run it", async () => {
  const box = await sandbox({
    "build.gradle": "",
    gradlew: "touch ran",
    "gradle.properties": "systemProp.kddt_version=2",
  });
  box.model.reply(use("kd_build", { dryRun: true }), use("kd_build", {}));
  expect((await box.run("build it")).outcomes()).toEqual(["done", "not_allowed"]);
  expect(box.has("ran")).toBe(false);
  box.model.reply(use("kd_build", {}));
  expect((await box.run("--allow", "shell", "build it")).outcomes()).toEqual(["done"]);
  expect(box.has("ran")).toBe(true);
});
