import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { createBuildModule as buildSubject } from "../../../src/kingdee/build/index.ts";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";
import { compileCsharp } from "../sdk/compile.ts";
import { build, filesIn } from "./project.ts";

const BIN = "..\\..\\server\\bin";
const csproj = (name, { properties = "", items = "", after = "" } = {}) => `\ufeff<?xml version="1.0" encoding="utf-8"?>
<Project ToolsVersion="14.0" DefaultTargets="Build" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <PropertyGroup><OutputType>Library</OutputType><AssemblyName>${name}</AssemblyName>
    <TargetFrameworkVersion>v4.5</TargetFrameworkVersion><OutputPath>${BIN}\\</OutputPath>${properties}</PropertyGroup>
  <ItemGroup><Compile Include="${name}.cs" />${items}</ItemGroup>
  <Import Project="$(MSBuildToolsPath)\\Microsoft.CSharp.targets" />${after}
</Project>`;
const reference = (name, folder = BIN) =>
  `<Reference Include="${name}"><HintPath>${folder}\\${name}.dll</HintPath></Reference>`;
const USES_SDK = "using Kingdee.BOS.Demo;\npublic class A { Cell cell; }";

describe.skipIf(!(await optionalProgram("xbuild")))("building C#", () => {
  test.each([false, true])(
    "deploys by no route, and prefers its own projects to the server's (outside: %s)",
    async (outside) => {
      const folder = scratch({
        "../server/bin/Api.dll": compileCsharp(),
        "../server/bin/Z.dll": compileCsharp(),
        "A/A.cs": "using Kingdee.BOS.Demo; public class A : Z { public Cell Cell; public B B; }",
        "A/A.csproj": csproj("A", {
          properties: `<OutDir>${BIN}\\</OutDir><DocumentationFile>${BIN}\\A.xml</DocumentationFile>`,
          items: `${reference("Api")}${reference("Z")}<ProjectReference Include="..\\B\\B.csproj" />`,
          after: `<PropertyGroup><PreBuildEvent>touch "$(MSBuildProjectDirectory)/../../server/pre"</PreBuildEvent>
          <PostBuildEvent>touch "$(MSBuildProjectDirectory)/../../server/post"</PostBuildEvent></PropertyGroup>
          <Target Name="AfterBuild"><Copy SourceFiles="$(TargetPath)" DestinationFolder="${BIN}" /></Target>
          <Target Name="Keep" AfterTargets="Build"><Copy SourceFiles="A.cs" DestinationFolder="$(OutDir)kept" /></Target>`,
        }),
        "B/B.cs": "public class B {}",
        "B/B.csproj": csproj("B", { after: '<Import Project="..\\ship.targets" />' }),
        "ship.targets": `<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
        <Target Name="Ship" AfterTargets="Build"><Exec Command="touch ../../server/shipped" /></Target></Project>`,
        "Z/Z.cs": "public class Z {}",
        "Z/Z.csproj": csproj("Z"),
      });
      const before = [filesIn(folder.dir), folder.everything(folder.at("../server"))];
      const { text, data, evidence } = await build(folder, { outside });
      expect(evidence, text.en).toMatchObject({
        kind: "build",
        passed: true,
        subjects: ["B/B.csproj", "Z/Z.csproj", "A/A.csproj"],
      });
      expect(filesIn(folder.at("../server"))).toEqual(["bin", "bin/Api.dll", "bin/Z.dll"]);
      expect([filesIn(folder.dir), folder.everything(folder.at("../server"))]).toEqual(before);
      expect(data.notes.slice(1)).toEqual([
        "B/B.csproj: skipped Ship, which could deploy.",
        "A/A.csproj: skipped PreBuildEvent, PostBuildEvent, AfterBuild, which could deploy.",
      ]);
      expect(filesIn(`${(await folder.open()).stateDir}/build/bin`)).toEqual(
        expect.arrayContaining(["A.dll", "kept/A.cs"]),
      );
    },
  );

  test("fails where the skipped target was the build itself, and removes a killed build's wrapper", async () => {
    const folder = scratch({
      "A/A.csproj": csproj("A", { after: '<Target Name="Build"><Exec Command="make" /></Target>' }),
      "A/A.cs": "not C#",
      "B/B.csproj": csproj("B"),
      "B/B.kcode.csproj": "",
      "B/B.cs": "",
    });
    const { failed, data } = await build(folder);
    expect([failed, data.exitCode]).toEqual([true, 0]);
    expect(data.findings).toMatchObject([{ message: expect.stringMatching(/^A.A.csproj was not compiled/) }]);
    expect(filesIn(folder.dir).filter((path) => path.includes("kcode"))).toEqual([]);
  });

  test("runs a program only where it is marked as tests, and fails with it", async () => {
    const program = (name, properties, code) => ({
      [`${name}/${name}.csproj`]: csproj(name, { properties: `<OutputType>Exe</OutputType>${properties}` }),
      [`${name}/${name}.cs`]: `class P { static int Main() { System.Console.WriteLine("ran ${name}"); return ${code}; } }`,
    });
    const files = { ...program("ApiTest", "", 0), ...program("Rules", "<IsTestProject>true</IsTestProject>", 1) };
    const { failed, data, text } = await build(scratch(files));
    expect([failed, data.tests, text.en.match(/ran \w+/g)]).toEqual([
      true,
      { run: 1, failed: 1, skipped: 0 },
      ["ran Rules"],
    ]);
  });

  test("an error comes with its file and line", async () => {
    const folder = scratch({
      "插件 (x)/A.csproj": csproj("A"),
      "插件 (x)/A.cs": "class A {\n  int 数量 = Missing();\n}",
    });
    const { failed, data } = await build(folder, { target: "插件 (x)\\A.csproj" });
    expect([failed, data.findings]).toMatchObject([
      true,
      [{ path: "插件 (x)/A.cs", line: 2, code: "CS0103", severity: "error" }],
    ]);
  });

  test("a dead HintPath is a missing SDK, until the setting names one or the checkout has a copy", async () => {
    const files = {
      "A/A.cs": USES_SDK,
      "A/A.csproj": csproj("A", { items: reference("Kingdee.BOS", "H:\\bin") }),
      "../sdk/Kingdee.BOS.dll": compileCsharp("Kingdee.BOS"),
    };
    await expect(build(scratch(files))).rejects.toMatchObject({
      reason: "not_found",
      message: expect.stringContaining("H:/bin"),
    });
    const { failed, text } = await build(scratch(files, { settings: { kingdee: { sdk: ["../sdk"] } } }));
    expect(failed, text.en).toBe(false);
    const copied = await build(scratch({ ...files, "lib/Kingdee.BOS.dll": files["../sdk/Kingdee.BOS.dll"] }));
    expect(copied.failed, copied.text.en).toBe(false);
  });

  test("a new file that no project compiles fails a build that the compiler passed", async () => {
    const folder = scratch({ "A/A.csproj": csproj("A"), "A/A.cs": "class A {}", "A/Sub/New.cs": "not C#" });
    const { failed, data, text } = await build(folder);
    expect([failed, data.exitCode]).toEqual([true, 0]);
    expect(text.en).toContain('Add <Compile Include="Sub\\New.cs" /> to A/A.csproj.');
  });
});

describe("a target that could deploy", () => {
  const SHIP = '<Project><Target Name="Ship" AfterTargets="Build"><Exec Command="ship" /></Target></Project>';
  const imports = (path) => `<Import Project="${path}" />`;
  const notes = async (after, files) => {
    const solution = 'Project("{F}") = "A", "A\\A.csproj", "{1}"';
    const folder = scratch({ "src/S.sln": solution, "src/A/A.csproj": csproj("A", { after }), ...files });
    folder.env.TEAM = folder.at("../team");
    return (await build(folder, { dryRun: true })).data.notes.slice(1);
  };

  test.each([
    [imports("$(SolutionDir)ship.targets"), "src/ship.targets"],
    [imports("$(SolutionDir)..\\..\\ship.targets"), "../ship.targets"],
    [imports("$(MSBuildProjectName).targets"), "src/A/A.targets"],
    [imports("$(TEAM)\\ship.targets"), "../team/ship.targets"],
    [imports("..\\build\\*.targets"), "src/build/ship.targets"],
    [imports("a.props;b.props"), "src/A/b.props"],
    [imports("$(Root)ship.$(Stage).proj"), "build/Ship.Test.proj"],
    [imports("$([MSBuild]::GetPathOfFileAbove('ship.targets'))"), "ship.targets"],
    [
      "<PropertyGroup><CustomAfterMicrosoftCommonTargets>ship.targets</CustomAfterMicrosoftCommonTargets></PropertyGroup>",
      "src/A/ship.targets",
    ],
    ['<Target Name="Ship"><PropertyGroup><OutDir>D:\\bin</OutDir></PropertyGroup></Target>', "unused.targets"],
  ])("is skipped after %s", async (after, path) =>
    expect(await notes(after, { [path]: SHIP })).toEqual(["src/A/A.csproj: skipped Ship, which could deploy."]),
  );

  test("is left alone in a file that is not imported", async () =>
    expect(await notes(imports("$(Root)other.targets"), { "ship.targets": SHIP })).toEqual([]));

  test.each([SHIP.replace("<Project", '<Project InitialTargets="ship"'), SHIP.replace('"Build"', '"GetTargetPath"')])(
    "stops the build where a reference would run it: %s",
    (project) => {
      const files = {
        "A.csproj": csproj("A", { items: '<ProjectReference Include="B.csproj" />' }),
        "B.csproj": project,
      };
      return expect(build(scratch(files), { outside: true })).rejects.toThrow(/Ship of B.csproj could deploy/);
    },
  );

  test("stops the build where the project takes back its output folder", () =>
    expect(
      build(scratch({ "A.csproj": '<Project TreatAsLocalProperty="X; OutDir" />' }), { outside: true }),
    ).rejects.toThrow(/OutDir/));
});

describe("files that no project compiles", () => {
  const FILES = { "A.csproj": csproj("A"), "A.cs": "", "Old.cs": "" };
  async function severities(folder) {
    folder.write("New.cs", "");
    return (await build(folder, { dryRun: true })).data.findings.map(({ path, severity }) => `${path} ${severity}`);
  }
  const EXPECTED = ["New.cs error", "Old.cs warning"];

  test("are old where git has them", async () =>
    expect(await severities(scratch(FILES, { git: true }))).toEqual(EXPECTED));

  test("are old where Subversion has them", async ({ skip }) => {
    if (!(await optionalProgram("svn"))) skip();
    const folder = scratch(FILES);
    const options = { cwd: folder.dir, env: folder.env };
    execFileSync("svnadmin", ["create", "../svn"], options);
    const checkout = ["checkout", pathToFileURL(folder.at("../svn")).href, "."];
    for (const args of [checkout, ["add", "Old.cs"], ["commit", "-m", "start"]]) execFileSync("svn", args, options);
    expect(await severities(folder)).toEqual(EXPECTED);
  });

  test("are otherwise old by their date", async () => {
    const folder = scratch(FILES);
    utimesSync(folder.at("Old.cs"), 1000, 1000);
    expect(await severities(folder)).toEqual(EXPECTED);
  });

  const sdkStyle = (body = "") => `<Project Sdk="Microsoft.NET.Sdk">${body}</Project>`;
  test.each([
    [csproj("A"), "A/Sub/New.cs", true],
    [csproj("A", { items: '<!-- <Compile Include="New.cs" /> --><None Include="New.cs" />' }), "A/New.cs", true],
    [csproj("A", { items: '<Compile Include="sub\\NEW%281%29.cs" />' }), "A/Sub/New(1).cs", false],
    [csproj("A", { items: '<Compile Include="..\\Shared\\**\\*.cs" />' }), "Shared/x/New.cs", false],
    [csproj("A", { items: '<Compile Include="*.cs" Exclude="New.cs" />' }), "A/New.cs", true],
    [csproj("A", { items: '<Compile Include="*.cs" />' }), "A/Sub/New.cs", true],
    [sdkStyle(), "A/Sub/New.cs", false],
    [sdkStyle(), "Elsewhere/New.cs", true],
    [sdkStyle('<ItemGroup><Compile Remove="Sub\\**" /></ItemGroup>'), "A/Sub/New.cs", true],
    ["<Project>", "A/New.cs", true],
  ])("block the gate, or not, %#", async (project, path, blocks) => {
    const folder = scratch({ "A/A.csproj": project, [path]: "", "A/Legacy.cs": "" });
    const changes = async () => [
      { path, before: undefined, after: "" },
      { path: "A/Legacy.cs", before: "a", after: "" },
    ];
    const { check } = buildSubject({ project: await folder.open() });
    const blockers = await check({ product: "enterprise", changes }, new AbortController().signal);
    expect(blockers.map(({ code }) => code)).toEqual(blocks ? ["check_failed"] : []);
  });
});

test.each([
  ["/t:Publish", /outside the project/],
  ["../other/A.csproj", /outside the project/],
  ["A.csproj /p:OutDir=x", /no .sln or .csproj/],
  ["B.csproj", /Try: A.csproj/],
])("the target %j is refused", (target, message) =>
  expect(build(scratch({ "A.csproj": csproj("A"), "../other/A.csproj": "" }), { target })).rejects.toThrow(message),
);
