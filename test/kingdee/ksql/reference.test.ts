import { expect, test } from "vitest";
import { UNPORTABLE, UNSUPPORTED } from "../../../src/kingdee/ksql/rules/constructs.ts";
import * as grammar from "../../../src/kingdee/ksql/rules/grammar.ts";
import { KSQL_RULES } from "../../../src/kingdee/ksql/rules/rule.ts";

test("the reference page is generated from the rules", async () => {
  const row = (cells) => `| ${cells.map((cell) => cell.replace(/[|*]/g, "\\$&")).join(" | ")} |`;
  const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
  const constructs = (all) =>
    table(
      ["Construct", "Fix"],
      Object.values(all).map(({ what, fix }) => [what.en, fix.en]),
    );
  const code = (names) => [...names].map((name) => `\`${name}\``).join(" ");
  const page = [
    "# KSQL rules",
    "Generated from the declarations in `src/kingdee/ksql/rules/`. [Checking SQL](../ksql.md) is the guide.",
    table(
      ["Rule", "Severity", "Group", "Reported when"],
      Object.entries(KSQL_RULES).map(([name, rule]) => [code([name]), rule.severity, rule.group, rule.reason.en]),
    ),
    "## Unsupported constructs",
    constructs(UNSUPPORTED),
    "## Unportable constructs",
    constructs(UNPORTABLE),
    "## Types",
    `${code(grammar.TYPES)}. Longest: ${[...grammar.MAX_LENGTHS].map((pair) => pair.join(" ")).join(", ")}.`,
    `${code(grammar.DOUBTFUL_TYPES)} are unportable, and any other is unsupported.`,
    "## Functions",
    code(grammar.FUNCTIONS),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../../docs/reference/ksql-rules.md");
});
