import { win32 } from "node:path";
import { expect, test } from "vitest";
import { isInside, toProjectPath } from "../../src/core/paths.ts";
import * as platform from "../../src/workspace/platform.ts";

test.each([
  ...["NUL", "src\\con.txt", "C:aux", "a/COM1.tar.gz", "lpt9 ", "nul\\x", "\\\\.\\pipe\\x", "//?/GLOBALROOT/x"].map(
    (path) => [path, true],
  ),
  ...["console.txt", "src\\null", "com10", "D:\\a", "\\\\nas\\share"].map((path) => [path, false]),
])("%j is a device on Windows: %s", (path, expected) => {
  expect([platform.isDevicePath(path, true), platform.isDevicePath(path, false)]).toEqual([expected, false]);
});

test.each([
  ["d:/WORK/app/src\\A.cs", "src/A.cs"],
  ["\\\\?\\D:\\work\\app\\A.cs", "A.cs"],
  ["\\work\\app\\A.cs", "A.cs"],
  ["D:\\work\\app2\\A.cs", undefined],
  ["C:\\work\\app\\A.cs", undefined],
  ["\\\\?\\UNC\\nas\\share\\A.cs", undefined],
  ["src\\..\\..\\A.cs", undefined],
])("in D:\\work\\app, %j is %s", (spelt, expected) => {
  const dir = "D:\\work\\app";
  const path = win32.resolve(dir, platform.removeLongPrefix(spelt, true));
  expect(isInside(dir, path, win32) ? toProjectPath(dir, path, win32) : undefined).toBe(expected);
});

test.each([
  ["D:\\app", "\\\\nas\\share\\a", true],
  ["\\\\nas\\share\\app", "\\\\other\\share\\a", true],
  ["\\\\nas\\share\\app", "//NAS/share/a", false],
  ["D:\\app", "C:\\a", false],
])("from %j, %j is another machine's: %s", (dir, path, expected) => {
  expect(platform.isForeignShare(dir, path, true)).toBe(expected);
});

test("programs on Windows", () => {
  expect(platform.shellKind({ settings: {} }, true)).toBe("powershell");
  expect(platform.shellKind({ settings: { shell: "bash" } }, true)).toBe("bash");
  expect(platform.listProgramEndings("npx", true)).toContain(".cmd");
  expect(platform.listProgramEndings("gradlew.BAT", true)).toEqual([""]);
  expect(platform.isBatchFile("D:\\app\\gradlew.BAT", true)).toBe(true);
  expect(platform.isStoreAlias("C:\\Users\\li\\AppData\\Local\\Microsoft\\WindowsApps\\pwsh.exe", true)).toBe(true);
  expect(platform.isStoreAlias("C:\\Program Files\\PowerShell\\7\\pwsh.exe", true)).toBe(false);
  expect(platform.findVariableName({ Path: "" }, "PATH", true)).toBe("Path");
  expect(platform.buildTaskkillCall(42, { SYSTEMROOT: "E:\\Win" })).toEqual({
    file: "E:\\Win\\System32\\taskkill.exe",
    args: ["/PID", "42", "/T", "/F"],
  });
});
