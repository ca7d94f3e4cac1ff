import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { fillVariables } from "../../../src/kingdee/sdk/declaration.ts";
import { parseClassFile } from "../../../src/kingdee/sdk/java/class-file.ts";
import { describeClass } from "../../../src/kingdee/sdk/java/describe.ts";
import { openJar } from "../../../src/kingdee/sdk/java/library.ts";
import { findRuntimeType } from "../../../src/kingdee/sdk/runtime-types.ts";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";
import { compileJava, jar, outcomeOf, sdkOf } from "./compile.ts";

const javap = await optionalProgram("javap");

/** The members that javap prints, less what it alone shows: modifiers of the implementation, packages of constructors. */
const javapMembers = (...args) =>
  execFileSync(javap, ["-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8", "-protected", ...args], {
    encoding: "utf8",
  })
    .split("\n")
    .filter((line) => line.startsWith("  "))
    .map((line) =>
      line
        .trim()
        .replace(/;$/, "")
        .replace(/native |synchronized /, "")
        .replaceAll("$", "."),
    )
    .map((line) => line.replace(/^(public|protected) [\w.]+\.(\w+)\(/, "$1 $2("));

describe.skipIf(!javap)("class files", () => {
  let classes;
  beforeAll(() => {
    classes = compileJava("-g");
  });
  const open = async () => (await sdkOf(scratch({ "lib/api.jar": jar(classes) }), "java")).sdk;
  const signatures = (type, name) =>
    type.members.filter((member) => member.name === name).map(({ signature }) => signature);

  test("every member is as javap prints it", () => {
    const plain = compileJava("-g:none");
    const folder = scratch({ "api.jar": jar(plain) });
    const types = openJar(folder.bytes("api.jar"))(() => true);
    const ours = types
      .flatMap(({ members }) => members.filter(({ kind }) => kind !== "type"))
      .map(({ signature }) => fillVariables(signature).replace(/ = .*/, "").replace("String name)", "String)"));
    const compilerMade = [
      "public void accept(java.lang.Object)",
      "public java.lang.Object copy()",
      "public java.lang.Object first(java.util.List)",
      "public Line(kd.bos.demo.Api, int)",
    ];
    const theirs = javapMembers("-cp", folder.at("api.jar"), ...types.map(({ id }) => id));
    expect(ours.length).toBeGreaterThan(30);
    expect([...ours.filter((line) => line !== "public Line(int)"), ...compilerMade].sort()).toEqual(theirs.sort());
  });

  test.each(["java.lang.Object", "java.io.Closeable", "java.lang.AutoCloseable", "java.util.EventListener"])(
    "the built-in %s is as javap prints it",
    (id) => {
      const theirs = javapMembers(id).filter((line) => line !== "public Object()");
      expect(
        findRuntimeType(id)
          .members.map(({ signature }) => signature)
          .sort(),
      ).toEqual(theirs.sort());
    },
  );

  test("parameters have their names, with -g or with -parameters", async () => {
    const expected = [
      "public static java.util.List<java.lang.String> load(java.lang.Object id, java.lang.String... fields) throws java.io.IOException",
      "public static java.util.List<java.lang.String> load(double rate, int[] ids)",
    ];
    const sdk = await open();
    expect(signatures(sdk.type("kd.bos.demo.Api"), "load")).toEqual(expected);
    expect(signatures(sdk.type("kd.bos.demo.Api.Line"), "Line")).toEqual(["public Line(int row)"]);
    const declared = describeClass(parseClassFile(compileJava("-parameters")["kd/bos/demo/Api.class"]));
    expect(signatures(declared, "load")).toEqual(expected);
  });

  test("inherited members have their variables filled in, and an override is listed once", async () => {
    const type = (await open()).type("kd.bos.demo.Api");
    const named = (name) => type.members.filter((member) => member.name === name);
    expect(named("first")).toMatchObject([
      {
        signature: "public java.lang.String first(java.util.List<? extends java.lang.String> from)",
        type: "java.lang.String",
        declaredIn: "kd.bos.demo.Hidden",
      },
    ]);
    for (const name of ["accept", "copy"]) expect(named(name)).toMatchObject([{ declaredIn: "kd.bos.demo.Api" }]);
    expect(named("toString")).toMatchObject([{ declaredIn: "java.lang.Object" }]);
    expect(["Hidden", "secret", "internal", "Secret"].flatMap(named)).toEqual([]);
    expect(type).toMatchObject({ missingAncestors: [], annotations: ["kd.bos.demo.Marked"] });
  });

  test("constants, nested types and deprecation", async () => {
    const sdk = await open();
    const type = sdk.type("kd.bos.demo.Api");
    expect(["NAME", "BIG", "RATE", "ON", "Options", "Kind"].flatMap((name) => signatures(type, name))).toEqual([
      'public static final java.lang.String NAME = "采购 \\"单\\" 😀\\u0000"',
      "public static final long BIG = 9007199254740993L",
      "public static final double RATE = 0.25",
      "public static final boolean ON = true",
      "protected static class kd.bos.demo.Api.Options",
      "public enum kd.bos.demo.Api.Kind",
    ]);
    expect(type.members.filter(({ deprecated }) => deprecated === "").map(({ name }) => name)).toContain("旧方法");
    expect(sdk.type("kd.bos.demo.Api$Rows").deprecated).toBe("");
    const constants = sdk.type("kd.bos.demo.Api.Kind").members.filter(({ kind }) => kind === "constant");
    expect(constants.map(({ name }) => name)).toEqual(["DRAFT", "AUDITED"]);
    expect(["kd.bos.demo.Api.Secret", "kd.bos.demo.Hidden"].map(sdk.type)).toEqual([undefined, undefined]);
  });

  test("a class takes an interface's members but not its static methods, and a missing ancestor is named", async () => {
    const sdk = await open();
    const { names, complete } = sdk.memberNames("kd.bos.demo.Api.Adapter");
    expect(["changed", "closed", "LIMIT", "none"].map((name) => names.has(name))).toEqual([true, true, true, false]);
    expect(complete).toBe(true);
    expect(sdk.memberNames("kd.bos.demo.Api.Rows").complete).toBe(false);
    expect(sdk.type("kd.bos.demo.Api.Rows").missingAncestors).toEqual(["java.util.ArrayList"]);
  });

  test("a damaged class is read or refused, and never hangs", () => {
    const whole = classes["kd/bos/demo/Api.class"];
    const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(damage, (changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, value] of changes) bytes[at] = value;
        const read = () => describeClass(parseClassFile(bytes));
        expect(outcomeOf(read)).toSatisfy((result) => result instanceof Error || Array.isArray(result.members));
      }),
      { numRuns: 500 },
    );
  });
});
