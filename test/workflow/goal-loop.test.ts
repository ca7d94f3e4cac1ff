import fc from "fast-check";
import { expect, test } from "vitest";
import { IDLE_LOOP, stepGoalLoop } from "../../src/workflow/run/goal-loop.ts";

const WORK = { type: "workBegun" };
const REQUEST = { type: "verificationRequested" };
const STOP = { type: "stepEnded", stopped: true, canVerify: true };
const STEP = { ...STOP, stopped: false };
const GIVE_UP = { type: "gaveUp", reason: "why" };
const short = (attempt) => ({ type: "fellShort", attempt, maxRepairs: 2 });
const input = (retry = false) => ({ type: "input", retry });

function play(actions) {
  let loop = IDLE_LOOP;
  return actions.flatMap((action) => {
    const next = stepGoalLoop(loop, action);
    loop = next.loop;
    return next.effect ? [next.effect.because ?? next.effect.type] : [];
  });
}

test.each([
  ["talk alone is not verified", [STEP, STOP], []],
  ["work is verified once the model stops", [WORK, STEP, STOP], ["verify"]],
  ["a request is verified at once, and once", [REQUEST, STEP, STEP], ["verify"]],
  ["an open question puts it off", [WORK, { ...STOP, canVerify: false }, STOP], ["verify"]],
  ["a proof ends it", [WORK, STOP, { type: "settled" }, STOP], ["verify", "end"]],
  ["a repair is verified", [short("a"), STOP], ["repair", "verify"]],
  ["repairs are counted", [short("a"), short("b"), short("c")], ["repair", "repair", "limit"]],
  ["a repair that changes nothing is the last", [short("a"), short("a")], ["repair", "unchanged"]],
  ["a new line has its repairs anew", [short("a"), input(), short("a")], ["repair", "repair"]],
  ["a new line forgets the work, and a retry does not", [WORK, input(true), STOP, input(), STOP], ["verify"]],
  ["giving up is not verified", [WORK, GIVE_UP, REQUEST, STOP], ["giveUp"]],
  ["a declined plan ends the execution", [{ type: "planDeclined" }, STEP], ["end"]],
])("%s", (_, actions, effects) => expect(play(actions)).toEqual(effects));

test("no input gets more repairs than the limit", () => {
  const action = fc.oneof(
    fc.constantFrom(WORK, REQUEST, STOP, STEP, GIVE_UP, { type: "settled" }),
    fc.string().map(short),
  );
  fc.assert(
    fc.property(fc.array(action, { maxLength: 40 }), (actions) => {
      expect(play(actions).filter((effect) => effect === "repair").length).toBeLessThanOrEqual(2);
    }),
  );
});
