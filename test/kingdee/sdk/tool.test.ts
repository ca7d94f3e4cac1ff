import { beforeAll, describe, expect, test } from "vitest";
import { lookUpSignature } from "../../../src/kingdee/sdk/signature.ts";
import { scratch } from "../../support/folder.ts";
import { sandbox } from "../../support/kcode.ts";
import { optionalProgram } from "../../support/programs.ts";
import { compileCsharp, compileJava, jar } from "./compile.ts";

const compilers = (await optionalProgram("javac")) && (await optionalProgram("mcs"));

describe.skipIf(!compilers)("kd_sdk_signature", () => {
  let files;
  beforeAll(() => {
    files = { "lib/api.jar": jar(compileJava("-g")), "lib/Kingdee.BOS.dll": compileCsharp() };
  });
  async function ask(args, folder = scratch(files)) {
    const context = { project: await folder.open(), target: async () => ({}) };
    return lookUpSignature({ language: "java", ...args }, context, {
      signal: new AbortController().signal,
      progress() {},
    });
  }
  const API = "kd.bos.demo.Api";

  test.each([
    [{ query: "Api" }, [API]],
    [{ query: "api.line" }, [`${API}.Line`]],
    [{ query: "isten" }, [`${API}.Listener`]],
    [{ query: "kd.bos.demo", limit: 1 }, [API]],
    [{ className: `${API}.Line<String>`, method: "next()" }, [`${API}.Line`]],
    [{ className: "Api" }, [API]],
    [{ method: "addNew" }, [`${API}.Rows`]],
    [{ query: "Api.load(String)" }, [API]],
    [{ className: `${API}.Rows addNew` }, [`${API}.Rows`]],
    [{ language: "csharp", method: "Number" }, ["Kingdee.BOS.Demo.DynamicObject"]],
    [{ language: "csharp", query: "DynamicObject", method: "Text" }, ["Kingdee.BOS.Demo.DynamicObject"]],
  ])("%j finds %j, with evidence", async (args, names) => {
    const { data, evidence } = await ask(args);
    expect(data.types.map(({ name }) => name)).toEqual(names);
    expect(evidence).toMatchObject({ kind: "sdk-signature", file: "sdk-signature.md", passed: true, subjects: names });
    expect(evidence.inputs).toEqual([expect.stringMatching(/lib.(?:api\.jar|Kingdee\.BOS\.dll)$/)]);
  });

  test.each([
    [{ query: "Api", method: "laod" }, `${API}.load`],
    [{ query: "Api", method: "Load" }, `${API}.load`],
    [{ query: "Query", method: "load" }, `${API}.load`],
    [{ query: "Rows", method: "add" }, `${API}.Rows.addNew`],
    [{ query: "Api.laod" }, `${API}.load`],
    [{ method: "addNwe" }, `${API}.Rows.addNew`],
    [{ query: "Listner" }, `${API}.Listener`],
    [{ className: "kd.bos.other.Api" }, API],
    [{ className: "kd.bos.demo.API" }, API],
    [{ className: "kd.bos.demo.Ap" }, API],
    [
      { language: "csharp", query: "DynamicObject", method: "GetDynamicObject" },
      "Kingdee.BOS.Demo.DynamicObject.this[string name]",
    ],
  ])("%j is not found, gives no evidence and suggests %s", async (args, near) => {
    const { failed, data, evidence, text } = await ask(args);
    expect([failed, data.types, evidence]).toEqual([true, [], undefined]);
    expect(data.suggestions).toContain(near);
    expect(text.en).toMatch(/^Not found/);
  });

  test("a miss says which ancestors were not checked", async () => {
    expect((await ask({ query: "Rows", method: "size" })).text.en).toMatch(/java.util.ArrayList, outside the SDK/);
  });

  test("a damaged class is reported, and a good copy is used", async () => {
    const folder = scratch({ ...files, "lib/a.jar": jar({ "kd/bos/demo/Api.class": Buffer.from("junk") }) });
    const { data, text } = await ask({ query: "Api" }, folder);
    expect(data.types[0].source).toBe(folder.at("lib/api.jar"));
    expect(text.en).toMatch(/a\.jar could not be read \(not a class file\)/);
  });

  test("the program needs no JDK or .NET, and says where each fact came from", async () => {
    const box = await sandbox({
      "../sdk/api.jar": files["lib/api.jar"],
      "../sdk/bad.dll": "junk",
      "../sdk/K.dll": files["lib/Kingdee.BOS.dll"],
    });
    box.env.PATH = "";
    const java = await box.kcode("tool", "kd_sdk_signature", "product=cangqiong", "query=Api", "path=../sdk");
    expect(java.stdout).toMatch(
      /From: .*api\.jar[\s\S]*旧方法\(\) \[deprecated\][\s\S]*Inherited from kd.bos.demo.Hidden \(api.jar\)/,
    );
    const net = await box.tool("kd_sdk_signature", { product: "enterprise", query: "Cell", path: "..\\sdk" });
    expect(net).toMatchObject({
      code: 0,
      types: [{ name: "Kingdee.BOS.Demo.Cell" }],
      problems: [box.at("../sdk/bad.dll")],
    });
  });

  test.each([
    [{ product: "cangqiong", query: "Api" }, 1, /COSMIC_HOME[\s\S]*Looked in: D:\/kd\/mservice-cosmic\/lib/],
    [{ product: "enterprise", query: "Api" }, 1, /HintPath/],
    [{ product: "cangqiong" }, 2, /query=/],
    [{ query: "Api" }, 2, /product=/],
  ])("%j names the next step", async (args, code, message) => {
    const box = await sandbox({ "gradle.properties": "cosmic_home=D\\:\\\\kd" });
    expect(await box.tool("kd_sdk_signature", args)).toMatchObject({
      code,
      error: { message: expect.stringMatching(message) },
    });
  });
});
