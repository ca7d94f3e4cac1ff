import { expect, test } from "vitest";
import { lacksProgram } from "../../src/workflow/goal/missing-program.ts";

test.each([
  ["error: release version 25 not supported", true],
  ["错误: 无效的目标发行版：25", true],
  ["错误: 不支持发行版本 25", true],
  ["make: nosuchcc: No such file or directory\nmake: *** [Makefile:2: all] Error 127", true],
  ["make: *** [Makefile:2: all] Error 1", false],
  ["ModuleNotFoundError: No module named 'price'", false],
])("%j is for want of a program: %s", (output, lacks) => expect(lacksProgram(2, output)).toBe(lacks));
