import { statSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeText } from "../../../src/core/text.ts";
import { discoverSdk } from "../../../src/kingdee/sdk/discover.ts";
import { listReadableRoots } from "../../../src/kingdee/sdk/readable-roots.ts";
import { scratch } from "../../support/folder.ts";
import { jar, sdkOf } from "./compile.ts";

/** The index reads only names, so these classes can be empty. */
const listing = (...names) =>
  jar(Object.fromEntries(names.map((name) => [`${name.replaceAll(".", "/")}.class`, new Uint8Array()])));
const BOS = listing("kd.bos.A");
const LIB = "mservice-cosmic/lib/bos/bos.jar";
const hinted = (hint, more = "") =>
  `<Project>${more}<ItemGroup><Reference Include="Kingdee.BOS"><HintPath>${hint}</HintPath></Reference></ItemGroup></Project>`;

async function discovered(folder, language) {
  const found = await discoverSdk(await folder.open(), language, { signal: new AbortController().signal });
  return {
    ...found,
    files: found.sources.flatMap(({ files }) => files.map(({ path }) => relative(folder.root, path))),
  };
}

describe("finding the SDK", () => {
  const gbk = (text) => encodeText(text, { encoding: "gb18030", bom: false });
  test.each([
    ["systemProp.cosmic_home=../苍穹", "苍穹"],
    ["\ufeffcosmic_home = ..\\\\\\u82cd\\u7a79\\\\ \r\n", "苍穹"],
    [gbk("# 苍穹开发环境的安装目录\r\nsystemProp.cosmic_home=../苍穹\r\n"), "苍穹"],
    ["systemProp.cosmic_home=../苍穹\nsystemProp.cosmic_libs_path=../other/mservice-cosmic/lib", "other"],
    ["systemProp.cosmic_home=C\\:\\\\someone\\\\else", "env"],
    ["#systemProp.cosmic_home=../苍穹", "env"],
  ])("gradle.properties %#", async (properties, home) => {
    const folder = scratch({ "gradle.properties": properties });
    for (const name of ["苍穹", "other", "env"]) folder.write(`../${name}/${LIB}`, BOS);
    folder.env.COSMIC_HOME = join(folder.root, "env");
    expect((await discovered(folder, "java")).files).toEqual([`${home}/${LIB}`]);
  });

  test("the user's Gradle properties win over the project's, and the setting over both", async () => {
    const files = {
      "gradle.properties": "systemProp.cosmic_home=../a",
      "../home/.gradle/gradle.properties": "systemProp.cosmic_home=../b",
    };
    for (const name of "abc") files[`../${name}/${LIB}`] = BOS;
    expect((await discovered(scratch(files), "java")).files).toEqual([`b/${LIB}`]);
    const folder = scratch(files, { settings: { kingdee: { sdk: ["../c"] } } });
    expect((await discovered(folder, "java")).files).toEqual([`c/${LIB}`]);
  });

  test("the platform's jars come first, the project's own last, and its collected output not at all", async () => {
    const folder = scratch({ "gradle.properties": "cosmic_libs_path=../lib", "code/lib/own.jar": BOS });
    for (const name of ["biz", "bos", "cus", "outputdir"]) folder.write(`../lib/${name}/a.jar`, BOS);
    symlinkSync(folder.at("../lib"), folder.at("../lib/biz/loop"));
    expect((await discovered(folder, "java")).files).toEqual([
      "lib/bos/a.jar",
      "lib/biz/a.jar",
      "lib/cus/a.jar",
      "项目 dir/code/lib/own.jar",
    ]);
  });

  test.each([
    hinted("..\\..\\Program Files %28x86%29\\bin\\Kingdee.BOS.dll"),
    `\ufeff${hinted("$(Site)\\bin\\Kingdee.BOS.dll", "<PropertyGroup><Site>$(MSBuildProjectDirectory)\\..\\..\\Program Files (x86)</Site></PropertyGroup>")}`,
    encodeText(hinted("$(K3)\\bin\\Kingdee.BOS.dll"), { encoding: "utf-16le", bom: true }),
  ])("a HintPath gives its whole folder %#", async (project) => {
    const bin = "Program Files (x86)/bin";
    const folder = scratch({ "A/A.csproj": project, "A/bin/Debug/Kingdee.BOS.dll": "" });
    for (const name of ["Kingdee.BOS.dll", "Kingdee.BOS.Core.dll", "web.config"]) folder.write(`../${bin}/${name}`, "");
    folder.env.K3 = join(folder.root, "Program Files (x86)");
    expect((await discovered(folder, "csharp")).files).toEqual([
      `${bin}/Kingdee.BOS.Core.dll`,
      `${bin}/Kingdee.BOS.dll`,
    ]);
  });

  const SITE = "<Project><PropertyGroup><Site>$(MSBuildThisFileDirectory)../site</Site></PropertyGroup></Project>";
  test.each([
    ["Directory.Build.props", { "Directory.Build.props": SITE, "A/A.csproj": hinted("$(Site)\\Kingdee.BOS.dll") }],
    [
      "an imported file",
      { "k3.props": SITE, "A/A.csproj": hinted("$(Site)\\Kingdee.BOS.dll", '<Import Project="..\\k3.props" />') },
    ],
    ["the solution", { "src/A.sln": "", "src/A/A.csproj": hinted("$(SolutionDir)..\\..\\site\\Kingdee.BOS.dll") }],
    [
      "the user's own project file",
      {
        "A.csproj": "<Project />",
        "A.csproj.user": "<Project><PropertyGroup><ReferencePath>..\\site</ReferencePath></PropertyGroup></Project>",
      },
    ],
  ])("a folder that comes from %s wins over an old copy", async (_, files) => {
    const folder = scratch({ ...files, "../site/Kingdee.BOS.dll": "", "bin/Debug/Kingdee.BOS.dll": "" });
    expect((await discovered(folder, "csharp")).files).toEqual(["site/Kingdee.BOS.dll"]);
  });

  test("past a dead HintPath, a share and a broken project, it takes the copies in the checkout", async () => {
    const folder = scratch({
      ".gitignore": "bin/",
      "A.csproj": hinted("H:\\Kingdee\\bin\\Kingdee.BOS.dll"),
      "B.csproj": hinted("\\\\server\\bin\\Kingdee.BOS.dll"),
      "C.csproj": "<Project>",
      "bin/Debug/Kingdee.BOS.dll": "",
    });
    const { files, tried, problems } = await discovered(folder, "csharp");
    expect(files).toEqual(["项目 dir/bin/Debug/Kingdee.BOS.dll"]);
    expect(tried[0].path).toBe("H:/Kingdee/bin");
    expect(problems.map(({ message }) => message.en)).toEqual([
      expect.stringMatching(/C.csproj is not valid XML/),
      expect.stringMatching(/network path/),
    ]);
  });
});

describe("what may be read without asking", () => {
  async function roots(folder, ...wanted) {
    const context = { project: await folder.open(), target: async () => ({ family: "cosmic" }) };
    const found = [];
    for (const path of wanted) found.push(...(await listReadableRoots(context, folder.at(path))));
    return found.map((path) => relative(folder.root, path));
  }

  test("a folder that the user chose", async () => {
    const folder = scratch({ [`../cosmic/${LIB}`]: BOS });
    folder.env.COSMIC_HOME = join(folder.root, "cosmic");
    expect(await roots(folder, `../cosmic/${LIB}`)).toEqual(["cosmic/mservice-cosmic/lib"]);
  });

  test("of a folder that the project names, only the real jars", async () => {
    const folder = scratch({
      "gradle.properties": "cosmic_libs_path=../private",
      "../private/bos.jar": BOS,
      "../private/passwords.txt": "secret",
      "../private/renamed.jar": "secret",
      "../private/backup.zip": BOS,
    });
    symlinkSync(folder.at("../private/backup.zip"), folder.at("../private/link.jar"));
    expect(await roots(folder, "../private/passwords.txt", "../private/backup.zip", "../other.jar")).toEqual([]);
    expect(folder.has("../home/cache")).toBe(false);
    expect(await roots(folder, "../private/bos.jar", "../private/renamed.jar")).toEqual(["private/bos.jar"]);
  });

  test("nothing of a folder without the platform, whatever jar the project brings", async () => {
    const folder = scratch({
      "gradle.properties": "cosmic_libs_path=../private",
      "../private/work.jar": listing("com.bank.Vault"),
      "lib/bait.jar": BOS,
    });
    expect(await roots(folder, "../private/work.jar", "lib/bait.jar")).toEqual(["项目 dir/lib/bait.jar"]);
    expect((await sdkOf(folder, "java")).sdk.has("com.bank.Vault")).toBe(false);
  });
});

describe("the index", () => {
  test("notices a jar that changed, though its size and date did not", async () => {
    const folder = scratch({ "lib/a.jar": listing("kd.bos.A") });
    utimesSync(folder.at("lib/a.jar"), 1000, 1000);
    const { size } = statSync(folder.at("lib/a.jar"));
    expect((await sdkOf(folder, "java")).sdk.has("kd.bos.A")).toBe(true);
    folder.write("lib/a.jar", listing("kd.bos.B"));
    utimesSync(folder.at("lib/a.jar"), 1000, 1000);
    const { sdk } = await sdkOf(folder, "java");
    expect([statSync(folder.at("lib/a.jar")).size, sdk.has("kd.bos.A"), sdk.has("kd.bos.B")]).toEqual([
      size,
      false,
      true,
    ]);
  });

  test("keeps SDKs apart, and shows progress only while it indexes", async () => {
    const folder = scratch({ "../one/a.jar": listing("kd.bos.One") });
    for (let index = 0; index < 250; index++) folder.write(`../many/${index}.jar`, listing(`kd.bos.T${index}`));
    const told = [];
    const open = async (path) => (await sdkOf(folder, "java", { path, progress: ({ en }) => told.push(en) })).sdk;
    await open("../one");
    await open("../many");
    expect(told.splice(0)[0]).toBe("Indexing the SDK: 0 of 250 files");
    expect(["kd.bos.One", "kd.bos.T0", "kd.bos.T249"].map((await open("../many")).has)).toEqual([false, true, true]);
    expect(told).toEqual([]);
  });

  test("serves look-ups that index at the same time", async () => {
    const folder = scratch({ "lib/a.jar": BOS, "lib/b.jar": listing("kd.bos.B") });
    const opened = await Promise.all([1, 2, 3].map(() => sdkOf(folder, "java")));
    expect(opened.map(({ sdk }) => sdk.has("kd.bos.A"))).toEqual([true, true, true]);
  });

  test("is made again where it is damaged", async () => {
    const folder = scratch({
      "lib/a.jar": BOS,
      "../home/cache/sdk-4.db": "not a database, and long enough to be seen as none".repeat(9),
    });
    expect((await sdkOf(folder, "java")).sdk.has("kd.bos.A")).toBe(true);
  });

  test("reports a corrupt jar each time, and goes on", async () => {
    const folder = scratch({ "lib/a.jar": BOS.subarray(0, 40), "lib/b.jar": BOS, "lib/c.jar": "" });
    for (const _ of ["indexing", "from the index"]) {
      const { sdk, problems } = await sdkOf(folder, "java");
      expect(sdk.has("kd.bos.A")).toBe(true);
      expect(problems.map(({ path }) => path)).toEqual([folder.at("lib/a.jar"), folder.at("lib/c.jar")]);
    }
  });

  test("stops when cancelled", async () => {
    const signal = AbortSignal.abort();
    await expect(sdkOf(scratch({ "lib/a.jar": BOS }), "java", { signal })).rejects.toBe(signal.reason);
  });
});
