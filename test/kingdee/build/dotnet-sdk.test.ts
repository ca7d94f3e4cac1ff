import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";
import { HAS_SANDBOX } from "../../workspace/sandbox/support.ts";
import { zip } from "../metadata/documents.ts";
import { build, filesIn } from "./project.ts";

vi.setConfig({ testTimeout: 300_000 });

const csproj = (properties = "", items = "") => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework>${properties}</PropertyGroup>
  <ItemGroup>${items}</ItemGroup></Project>`;
/** Packages come from a folder, since tests reach no network. */
const FEED = {
  "nuget.config":
    '<configuration><packageSources><clear/><add key="here" value="../feed"/></packageSources></configuration>',
  "../feed/Shipper.1.0.0.nupkg": zip({
    "Shipper.nuspec":
      "<package><metadata><id>Shipper</id><version>1.0.0</version><authors>a</authors><description>d</description></metadata></package>",
    "buildTransitive/Shipper.targets": `<Project>
      <Target Name="Ship" AfterTargets="Build"><Copy SourceFiles="$(TargetPath)" DestinationFolder="$(Server)" /></Target>
      <Target Name="Start" AfterTargets="Build"><Exec Command="touch $(Server)/started" /></Target>
      <Target Name="Generate" BeforeTargets="CoreCompile">
        <PropertyGroup><Made>$(IntermediateOutputPath)Made.cs</Made></PropertyGroup>
        <WriteLinesToFile File="$(Made)" Lines="class Made {}" /><ItemGroup><Compile Include="$(Made)" /></ItemGroup>
      </Target></Project>`,
  }),
};

describe.skipIf(!(await optionalProgram("dotnet")))("the .NET SDK", () => {
  test.skipIf(!HAS_SANDBOX)("a package's targets generate code, and deploy nothing", async () => {
    const folder = scratch({
      ...FEED,
      "../server/Kingdee.BOS.dll": "",
      "../home/kcode.jsonc": '{ "kingdee": { "sdk": ["../server"] } }',
      "Directory.Build.props": "<Project><PropertyGroup><Server>../../server</Server></PropertyGroup></Project>",
      "A/A.csproj": csproj("", '<PackageReference Include="Shipper" Version="1.0.0" />'),
      "A/A.cs": "public class A : System.Object { object made = new Made(); }",
      "B/B.csproj": csproj("", '<ProjectReference Include="../A/A.csproj" />'),
      "B/B.cs": "class B : A {}",
    });
    const { failed, text } = await build(folder);
    expect([failed, filesIn(folder.at("../server"))], text.en).toEqual([false, ["Kingdee.BOS.dll"]]);
  });

  test("a project with a skipped target gets the assembly name that MSBuild would give it", async () => {
    const folder = scratch({
      ...FEED,
      "Directory.Build.props": `<Project><PropertyGroup>
        <Company>Demo</Company><AssemblyName>Default</AssemblyName></PropertyGroup></Project>`,
      "A/A.csproj": csproj("<AssemblyName>$(Company).$(MSBuildProjectName)</AssemblyName>").replace(
        "</Project>",
        '<Target Name="Ship" AfterTargets="Build"><Exec Command="exit 1" /></Target></Project>',
      ),
      "A/A.cs": "public class A {}",
      "B/B.csproj": csproj("<AssemblyName>B</AssemblyName>", '<ProjectReference Include="../A/A.csproj" />'),
      "B/B.cs": "class B : A {}",
    });
    const { failed, text } = await build(folder);
    const built = filesIn(`${(await folder.open()).stateDir}/build/built`);
    expect([failed, built], text.en).toEqual([false, ["B.dll", "Demo.A.dll"]]);
  });

  test("a failing test fails the build, with its file and line", async () => {
    const model = '<Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />';
    const folder = scratch({
      ...FEED,
      "T/Demo.TestAdapter.csproj": csproj(
        "<IsTestProject>true</IsTestProject><GenerateDependencyFile>false</GenerateDependencyFile>",
        model,
      ),
      "T/Adapter.cs": readFileSync(new URL("fixtures/Adapter.cs", import.meta.url)),
      "T/Tests.cs": `public static class Tests {
        public static void Passes() {}
        public static void Fails() { throw new System.Exception("数量"); }
        public static void Skipped() {} }`,
    });
    const { failed, data, text } = await build(folder);
    expect([failed, data.tests], text.en).toEqual([true, { run: 3, failed: 1, skipped: 1 }]);
    expect(data.findings).toMatchObject([
      { path: "T/Tests.cs", line: 3, message: "The test Tests.Fails failed: 数量" },
    ]);
  });
});
