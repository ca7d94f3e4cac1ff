import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { listAssembly, openAssembly } from "../../../src/kingdee/sdk/dotnet/library.ts";
import { scratch } from "../../support/folder.ts";
import { optionalProgram } from "../../support/programs.ts";
import { compileCsharp, outcomeOf, sdkOf } from "./compile.ts";

const DEMO = "Kingdee.BOS.Demo.";

describe.skipIf(!(await optionalProgram("mcs")))("assemblies", () => {
  let image;
  beforeAll(() => {
    image = compileCsharp();
  });
  const open = async () => (await sdkOf(scratch({ "lib/Kingdee.BOS.dll": image }), "csharp")).sdk;
  const short = ({ signature }) => signature.replaceAll(DEMO, "").replaceAll("System.Collections.Generic.", "");

  test("members read as C# declares them, inherited ones with their variables filled in", async () => {
    const type = (await open()).type(`${DEMO}DynamicObject`);
    expect(short(type)).toBe("public class DynamicObject : Base<System.Version>, INamed");
    expect(type.members.filter(({ source }) => source).map(short)).toEqual([
      'public const string Key = "采购"',
      "public static readonly decimal? Rate",
      "protected int[][,] Grid",
      "public object this[string name] { get; set; }",
      "public object this[int index] { get; }",
      "public string Number { get; }",
      "public int Old { get; set; }",
      "public event System.EventHandler<System.EventArgs> Saved",
      "public DynamicObject(long id)",
      "public override void Accept(System.Version item)",
      "public static bool TryLoad(out int count, ref string id, params object[] keys)",
      'public void Warn(string text = "x", Level level = (Level)200, object more = null)',
      "public void Fill(List<int> ids)",
      "public void Fill(List<string> ids)",
      "public K Read<K>(Dictionary<string, K> from) where K : struct, System.IComparable<K>",
      "public void ShowWarnningMessage()",
      "public virtual System.Version Current { get; protected set; }",
      "public List<System.Version> All()",
      "public class Base<T>.Page<K>",
    ]);
    const deprecated = type.members.filter((member) => member.deprecated !== undefined);
    expect(deprecated.map(({ name, deprecated }) => [name, deprecated])).toEqual([
      ["Old", ""],
      ["ShowWarnningMessage", "请用 Warn"],
    ]);
    expect(type.members.find(({ name }) => name === "All").declaredIn).toBe(`${DEMO}Base`);
  });

  test("each kind of type", async () => {
    const sdk = await open();
    expect(
      ["Base", "Base.Page", "IBill", "Level", "Cell", "Changed", "Extensions"].map((name) =>
        short(sdk.type(DEMO + name)),
      ),
    ).toEqual([
      "public abstract class Base<T> where T : class, new()",
      "public class Base<T>.Page<K> where T : class, new()",
      "public interface IBill : INamed, System.IDisposable",
      "public enum Level",
      "public struct Cell",
      "public delegate Changed<T>",
      "public static class Extensions",
    ]);
    expect(sdk.type(`${DEMO}Level`).members.map(short)).toEqual([
      "public const Level Warning = 1",
      "public const Level Error = 200",
    ]);
    expect(sdk.types(`${DEMO}Result`).map(short)).toEqual(["public class Result", "public class Result<T> : Result"]);
    expect(["Secret", "Secret.Inside"].map((name) => sdk.has(DEMO + name))).toEqual([false, false]);
  });

  test.each([
    ["IBill", "Name", true, true],
    ["IBill", "Dispose", true, true],
    ["DynamicObject", "Name", false, true],
    ["DynamicObject", "ToString", true, true],
    ["Rows", "Add", false, false],
  ])("%s has %s: %s, in a list that is complete: %s", async (type, member, has, complete) => {
    const found = (await open()).memberNames(DEMO + type);
    expect([found.names.has(member), found.complete]).toEqual([has, complete]);
  });

  test("extension methods are found by name, and only for the types that they extend", async () => {
    const sdk = await open();
    const row = sdk.type(`${DEMO}DynamicObject`);
    expect(["Text", "IsBlank", "Twice"].flatMap((name) => sdk.extensions(name, row)).map(short)).toEqual([
      "public static string Text(this DynamicObject row, string key)",
      "public static bool IsBlank(this object value)",
    ]);
    expect(sdk.extensions("Twice")).toHaveLength(1);
  });

  test("a 64-bit assembly reads the same, and a native DLL has no types and is no fault", () => {
    expect(listAssembly(compileCsharp("Api", "-platform:x64"))).toEqual(listAssembly(image));
    const native = Buffer.from(image);
    native.writeUInt32LE(0, native.readUInt32LE(0x3c) + 24 + 96 + 14 * 8);
    expect(listAssembly(native).types).toEqual([]);
  });

  test("a damaged assembly is read or refused, and never hangs", () => {
    const start = image.indexOf("BSJB");
    const place = fc.integer({ min: start, max: start + 3000 });
    fc.assert(
      fc.property(fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 8 }), (changes) => {
        const bytes = Buffer.from(image);
        for (const [at, value] of changes) bytes[at] = value;
        const result = outcomeOf(() => openAssembly(bytes)(() => true));
        expect(result instanceof Error || Array.isArray(result)).toBe(true);
      }),
      { numRuns: 300 },
    );
  });
});
