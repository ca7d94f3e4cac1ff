import { expect, test } from "vitest";
import { readSignatures } from "../../../src/kingdee/debug/signatures.ts";

test("the table of signatures is up to date", async () => {
  const rows = readSignatures().map(({ id, cause, fix, source }) =>
    `| \`${id}\` | ${cause.en} | ${fix.en} | ${source} |`.replaceAll("*", "\\*"),
  );
  const head = ["# Errors that kd_debug knows", "", "Generated from `assets/debug/signatures.json`.", ""];
  const page = [...head, "| Id | Likely cause | Fix | Source |", "|---|---|---|---|", ...rows, ""].join("\n");
  await expect(page).toMatchFileSnapshot("../../../docs/reference/debug-signatures.md");
});
