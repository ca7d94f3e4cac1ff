import { win32 } from "node:path";
import { expect, test } from "vitest";
import { isInside, isSecretsFile, toProjectPath } from "../../src/core/paths.ts";

test.each([
  ["c:\\work\\ERP\\src\\A.cs", true],
  ["C:/Work/Erp", true],
  ["C:\\Work\\Erp\\..name", true],
  ["C:\\Work\\Erp2\\A.cs", false],
  ["C:\\Work\\Erp\\..\\A.cs", false],
  ["D:\\Work\\Erp\\A.cs", false],
  ["\\\\server\\share\\A.cs", false],
])("on Windows, %s is inside C:\\Work\\Erp: %s", (path, inside) => {
  expect(isInside("C:\\Work\\Erp", path, win32)).toBe(inside);
});

test("a project path has forward slashes", () => {
  expect(toProjectPath("C:\\Work\\Erp", "c:\\work\\erp\\src\\插件.py", win32)).toBe("src/插件.py");
});

test.each([
  [".env", true],
  ["app\\.ENV.production", true],
  ["deploy/server.pem", true],
  ["/home/a/.ssh/config", true],
  [".env.example", false],
  ["src/environment.ts", false],
  ["id_rsa.pub", false],
])("%s is a secrets file: %s", (path, secret) => {
  expect(isSecretsFile(path)).toBe(secret);
});
