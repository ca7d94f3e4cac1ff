import { say } from "../../../../core/language.ts";
import { asCall, findCalls } from "../../model/calls.ts";
import { simplifyTypeName } from "../../model/classes.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { getWrittenType } from "../../model/types.ts";
import { comesFrom } from "../../model/values.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const divideWithoutRounding: CheckRule = {
  name: "divide-without-rounding",
  severity: "warning",
  reason: say(
    "商是无限小数时（如 1 ÷ 3），不带精度的 divide 会抛出 ArithmeticException。",
    "Where the quotient does not end, as in 1 ÷ 3, divide without a scale throws an ArithmeticException.",
  ),
  fix: say(
    "给出精度和舍入方式：divide(除数, 精度, RoundingMode.HALF_UP)。",
    "Give a scale and a rounding mode: divide(divisor, scale, RoundingMode.HALF_UP).",
  ),
  message: () => say("divide 没有指定精度和舍入方式。", "divide has no scale or rounding mode."),
  examples: {
    java: {
      failing: "BigDecimal price = amount.divide(qty);",
      clean: "BigDecimal price = amount.divide(qty, 6, RoundingMode.HALF_UP);",
    },
    kingscript: {
      failing: `
const price = amount.divide(qty);`,
      clean: `
const price = amount.divide(qty, 6, RoundingMode.HALF_UP);`,
    },
  },
  check: (file) =>
    findCalls(file, "divide")
      .filter(
        ({ receiver, args: [divisor, scale] }) =>
          receiver && divisor && !scale && isDecimal(receiver) && !dividesExactly(divisor),
      )
      .map(toCallHit),
};

const isDecimal = (value: Node) =>
  simplifyTypeName(getWrittenType(value) ?? (/BigInteger/.test(value.text) ? "" : "BigDecimal")) === "BigDecimal";

/** Dividing by 100, or by any other product of twos and fives, is always exact. */
const dividesExactly = (divisor: Node) =>
  comesFrom(divisor, (origin) => {
    const [argument] = (origin.as("new") ?? asCall(origin))?.args ?? [];
    const isTenOrOne = /^BigDecimal\.(?:TEN|ONE)$/.test(origin.text);
    const digits = readConstantString(argument)?.replace(/[.L]/g, "") ?? "";
    // Only a product of twos and fives divides a power of ten.
    return isTenOrOne || (/^\d{1,15}$/.test(digits) && 10 ** 15 % Number(digits) === 0);
  });
