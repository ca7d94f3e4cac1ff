import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { createNotices } from "../../../src/supervisor/watch/notices.ts";
import { createScreen } from "../../../src/supervisor/watch/screen.ts";

test("a notice that is held twice is printed once", () => {
  const screen = createScreen();
  const out = Object.assign(new PassThrough(), { isTTY: true });
  screen.onOutput(Buffer.from("\x1b[?1049h"));
  const notices = createNotices(screen, out);
  for (const text of ["same", "other", "same"]) notices.show(text);
  expect(notices.finish()).toBe(0);
  expect(String(out.read()).match(/\[kcode\] \w+/g)).toEqual(["[kcode] same", "[kcode] other"]);
});
